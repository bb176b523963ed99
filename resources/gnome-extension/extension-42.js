// The entry for GNOME 42 to 44, which load an extension as a script. install.sh gives it the name extension.js.
const { dir } = imports.misc.extensionUtils.getCurrentExtension();

// oxlint-disable-next-line no-unused-vars -- the shell calls it
function init() {
  const loaded = import(dir.get_child('service.js').get_uri());
  let started;
  return {
    enable() {
      started = loaded.then(({ Service }) => {
        return new Service(imports.ui.main, imports.ui.status.keyboard.getInputSourceManager());
      });
      started.catch((error) => logError(error));
    },
    disable() {
      started?.then((service) => service.destroy()).catch((error) => logError(error));
      started = undefined;
    },
  };
}
