// Types with robotjs at its defaults, and prints how long that took.
const robot = require('robotjs');

// It would otherwise try the real screen first.
robot.setXDisplayName(process.env.DISPLAY);
const began = performance.now();
robot.typeString(process.argv[2]);
console.log(performance.now() - began);
