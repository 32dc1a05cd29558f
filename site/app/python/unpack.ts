/** A worker that decompresses one xz file while its chunks are still arriving, and then ends. */

import { XzReadableStream } from "xz-decompress";

self.onmessage = async ({ data: port }: MessageEvent<MessagePort>) => {
  const chunks = new ReadableStream<Uint8Array>({
    start(controller) {
      port.onmessage = ({ data }) => (data ? controller.enqueue(data) : controller.close());
    },
  });
  const buffer = await new Response(new XzReadableStream(chunks)).arrayBuffer().catch(() => null);
  port.postMessage(buffer, buffer ? [buffer] : []);
  close();
};
