launch(editor);
press('ctrl+n');
type(note, { into: { role: 'textbox' } });
press('ctrl+s');
waitFor({ role: 'button', name: 'Cancel' });
type(file, { replace: true });
press('enter');
