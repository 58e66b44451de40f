import type { Table } from "../api/types";

/** Cells that are one amount, which line up on the right and never break. */
const AMOUNT = /^[-+−≈]?[\d.,]+ ?[a-zA-Z%×]{0,3}$|^[-–—]?$/;

export function Tables({ tables = [] }: { tables?: Table[] }) {
  return (
    <>
      {tables.map((table) => (
        <EvidenceTable table={table} />
      ))}
    </>
  );
}

function EvidenceTable({ table: { title, columns, rows, note } }: { table: Table }) {
  const amounts = columns.map((_, column) => rows.every((row) => AMOUNT.test(row[column] ?? "")));
  return (
    <div class="evidence" tabIndex={0}>
      <table>
        <caption>{title}</caption>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th scope="col" data-amount={amounts[column]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell, column) => (
                <td data-amount={amounts[column]}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {note && <p class="hint">{note}</p>}
    </div>
  );
}
