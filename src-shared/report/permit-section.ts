import type { Access, Place } from '../permit';
import type { RunView } from '../view';
import type { PermitChange } from '../view/permit';
import { formatDuration } from '../wording';
import { describeNeeds, describeNone, labelPlace } from '../wording/permit';
import { facts, words } from './evidence';
import { type Content, markup, type Markup } from './markup';

function chip(place: Place): Markup {
  return markup`<li><span class="dim">${words.permit.kinds[place.kind]}</span> <bdi>${labelPlace(place)}</bdi></li>`;
}

/** The permit as it was at the end, and each change since it was made. */
export function permitSection({ permit, permitChanges, at: startedAt }: RunView): Content {
  if (!permit) return undefined;
  const list = (access: Access): Content =>
    permit[access].length > 0
      ? markup`<ul class="places">${permit[access].map(chip)}</ul>`
      : describeNone(permit, access);
  const change = ({ at, added, removed }: PermitChange): Markup =>
    markup`<li><span class="dim">${formatDuration(at - startedAt)}</span><div>${[
      removed.length > 0 && markup`<p class="text">Removed: may no longer ${describeNeeds(removed)}</p>`,
      added.length > 0 && markup`<p class="text">Added: may ${describeNeeds(added)}</p>`,
    ]}</div></li>`;
  return markup`<section class="permit">
<header><h2>${words.permit.title}</h2><span class="dim">${permitChanges.length > 0 ? 'At the end' : 'Unchanged during the run'}</span></header>
${facts({ [words.permit.may.read]: list('read'), [words.permit.may.change]: list('change') })}
${permitChanges.length > 0 && markup`<h3>Changes during the run</h3><ol class="change">${permitChanges.map(change)}</ol>`}
</section>`;
}
