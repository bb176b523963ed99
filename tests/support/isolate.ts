// Whatever a test forgets to pass, it must not find the real screen, session bus or key.
const ambient = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_.*|AT_SPI_.*|ANTHROPIC_.*|OSCAR_.*)$/;
for (const name of Object.keys(process.env)) if (ambient.test(name)) delete process.env[name];
// Nor a real phone.
process.env.ADB = '/nonexistent/adb';
