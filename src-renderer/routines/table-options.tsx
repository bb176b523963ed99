import type { ReactNode } from 'react';
import type { TableOptions } from '../../src-shared/reading';
import { changeForm } from '../state/routines';
import { usePhrases } from '../state/store';

interface Binding {
  value: string | number;
  onChange: (event: { target: { value: string } }) => void;
}

/** The answers to what a file of rows may leave open. A refusal says which is needed. */
export function TableOptionsForm({ options }: { options: TableOptions }): ReactNode {
  const { reading } = usePhrases().job;
  const bound = (key: keyof TableOptions): Binding => ({
    value: options[key] ?? '',
    onChange: ({ target }) => changeForm({ table: { ...options, [key]: target.value || undefined } }),
  });
  return (
    <details>
      <summary className="quiet small">{reading.title}</summary>
      <div className="values">
        <label className="field">
          {reading.sheet}
          <input placeholder={reading.automatic} {...bound('sheet')} />
        </label>
        <label className="field">
          {reading.header}
          <input placeholder={reading.automatic} pattern="none|[1-9]\d*(-[1-9]\d*)?" {...bound('header')} />
        </label>
        {(['hiddenRows', 'totals'] as const).map((key) => (
          <label key={key} className="field">
            {reading[key]}
            <select {...bound(key)}>
              <option value="">{reading.automatic}</option>
              <option value="skip">{reading.skip}</option>
              <option value="include">{reading.include}</option>
            </select>
          </label>
        ))}
        <label className="field">
          {reading.encoding}
          <input placeholder={reading.automatic} {...bound('encoding')} />
        </label>
      </div>
    </details>
  );
}
