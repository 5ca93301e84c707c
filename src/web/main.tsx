import { render } from 'preact';
import { LocationProvider } from 'preact-iso/router';
import { App } from './app.js';

render(
  <LocationProvider>
    <App />
  </LocationProvider>,
  document.body.appendChild(document.createElement('div')),
);
