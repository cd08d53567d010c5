import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './styles/headings.css';
import './styles/tables.css';
import './styles/code.css';
import './shell/shell.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { applyTheme } from './shell/theme.ts';

applyTheme();
createRoot(document.querySelector('#root') as HTMLElement).render(<App />);
