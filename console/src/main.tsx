import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/content.css';
import './shell/shell.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.tsx';
import { applyTheme } from './shell/theme.ts';

applyTheme();
createRoot(document.querySelector('#root') as HTMLElement).render(<App />);
