/** The page's side of `answerPage`. */
export function askWorker(worker, job) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(job);
  });
}

export function answerPage(run) {
  self.onmessage = async ({ data }) => self.postMessage(await run(data).catch((error) => `${error}`));
}
