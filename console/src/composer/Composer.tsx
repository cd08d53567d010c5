import type { ReactElement } from 'react';

export default function Composer(): ReactElement {
  return (
    <div className="page">
      <h1>The composer is not supported by this version of Formwork</h1>
    </div>
  );
}
