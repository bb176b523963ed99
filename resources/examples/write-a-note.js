routine({
  version: 1,
  name: 'Write a note',
  params: { editor: 'Text editor', note: 'Note', file: 'Path of a new file' },
});

subtask(
  `Write the note in ${params.editor}`,
  () => {
    launch(params.editor);
    press('ctrl+n');
    type(params.note, { into: { role: 'textbox' } });
  },
  () => read({ role: 'textbox' }).trim() === params.note.trim(),
);

subtask(
  `Save it as ${params.file}`,
  () => {
    press('ctrl+s');
    waitFor({ role: 'button', name: 'Cancel' });
    const home = files.stat('~').path;
    const file = params.file.replace(/^(~[/\\]|(?![/\\]|\w:))/, `${home}/`);
    type(home.includes('\\') ? file.replaceAll('/', '\\') : file, { replace: true });
    press('enter');
  },
  () => files.read(params.file).trim() === params.note.trim(),
);
