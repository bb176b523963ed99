import sharp from 'sharp';
import { allBlocks, demand, type Body, type ImageBlock } from './body';

/** Checks every picture of a request, and gives what each costs in tokens. */
export async function checkImages({ messages }: Body): Promise<Map<object, number>> {
  const blocks = allBlocks(messages);
  const images = blocks.filter((block) => block.type === 'image');
  demand(images.length <= 600, 'Too many images: at most 600 are allowed');
  const neverShrunk = blocks.flatMap((block) =>
    block.type === 'tool_result' && block.toolset_name ? block.content : [],
  );
  const tokensOf = new Map<object, number>();
  for (const image of images) {
    const { width, height } = await measure(image);
    const side = Math.max(width, height);
    const tokens = Math.ceil(width / 28) * Math.ceil(height / 28);
    demand(side <= 8000, 'Image dimensions exceed 8000 pixels');
    demand(side <= 2000 || images.length <= 20, 'Image dimensions exceed 2000 pixels in a many-image request');
    const mayShrink = !neverShrunk.includes(image) && image.transformations?.oversized_image !== 'error';
    demand(mayShrink || (side <= 2576 && tokens <= 4784), `A ${width}x${height} image is oversized and is not resized`);
    tokensOf.set(image, Math.min(tokens, 4784));
  }
  return tokensOf;
}

async function measure({ source: { data, media_type } }: ImageBlock): Promise<{ width: number; height: number }> {
  demand(data.length <= 10 * 2 ** 20, 'Image exceeds 10 MB');
  const bytes = Buffer.from(data, 'base64');
  demand(data && bytes.toString('base64') === data, 'Image data is not valid base64');
  const found = await sharp(bytes)
    .metadata()
    .catch(() => undefined);
  demand(found && `image/${found.format}` === media_type, `Image data does not match the media type ${media_type}`);
  return found;
}
