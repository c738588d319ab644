import type { ProgressEvent } from '@bug-hunter/engine';
import { describeStage } from '../progress-line.js';

/** Well within the minute after which clients give up on a silent call. */
const HEARTBEAT_MS = 5000;

export interface Progress {
  onProgress: (event: ProgressEvent) => void;
  stop: () => void;
}

/** Tells a client of each new stage, and that the call lives while one lasts or it waits its turn. */
export function reportProgress(send: (progress: number, message: string) => void): Progress {
  let [count, message] = [0, 'Waiting for an earlier call'];
  let stage: string | undefined;
  const timer = setInterval(() => send(++count, message), HEARTBEAT_MS);
  return {
    onProgress(event): void {
      if (event.type !== 'stage') return;
      message = describeStage(event);
      if (event.stage !== stage) send(++count, message);
      stage = event.stage;
    },
    stop: () => clearInterval(timer),
  };
}
