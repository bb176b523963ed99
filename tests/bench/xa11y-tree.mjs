// Reads one application's tree with xa11y as kindly as it allows: in parallel, and leaving out what is off the window.
import { App } from '@crowecawcaw/xa11y';

const app = await App.byName(process.argv[2]);
const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

async function count(element, window) {
  if (!element.visible || (element.bounds && !overlaps(element.bounds, window))) return 0;
  const counts = await Promise.all((await element.children()).map((child) => count(child, window)));
  return counts.reduce((sum, one) => sum + one, 1);
}

const began = performance.now();
const counts = await Promise.all((await app.children()).map((window) => count(window, window.bounds)));
console.log(JSON.stringify({ ms: performance.now() - began, walked: counts.reduce((sum, one) => sum + one, 0) }));
