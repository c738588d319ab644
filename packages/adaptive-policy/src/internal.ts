export { PROFILE_CHOICES } from './profiles.js';
