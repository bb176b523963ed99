import type { ReactNode } from 'react';
import { HEADER_LINES, type TableOptions } from '../../src-shared/reading';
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
  const textField = (key: 'sheet' | 'header' | 'encoding', pattern?: string): ReactNode => (
    <label className="field">
      {reading[key]}
      <input placeholder={reading.automatic} pattern={pattern} {...bound(key)} />
    </label>
  );
  return (
    <details>
      <summary className="quiet small">{reading.title}</summary>
      <div className="values">
        {textField('sheet')}
        {textField('header', HEADER_LINES)}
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
        {textField('encoding')}
      </div>
    </details>
  );
}
