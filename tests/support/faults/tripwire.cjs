// Preloaded into `oscar run --json`. Some states last microseconds, so the process halts itself as it prints the chosen
// event, and the fault strikes while it stands still. It changes nothing else.
if (require('node:worker_threads').isMainThread) {
  const [state, type, nth] = JSON.parse(process.env.TRIPWIRE);
  const write = process.stdout.write.bind(process.stdout);
  let now;
  let seen = 0;
  process.stdout.write = (line) => {
    const written = write(line);
    const event = JSON.parse(line);
    if (event.type === 'state') now = event.state;
    if (now === state && event.type === type && ++seen === nth) process.kill(process.pid, 'SIGSTOP');
    return written;
  };
}
