import type { Network } from '../../base/environment';
import type { Fetch } from '../../ports/model';
import { NoResponse } from '../../ports/network';
import { causeOf, isUntrusted } from '../unreachable';
import { fetchThrough } from './agents';
import { systemTrust } from './certificates';
import { type Proxy, proxyAt, routeTo } from './routes';

/**
 * The way to a model: through the proxy that the variables name, or else as the host does it, and never through a proxy
 * to this computer. It follows no redirect. It takes an address and a body that can be sent twice, as the SDKs give.
 */
export function createFetch(network: Network, hostFetch?: Fetch): Fetch {
  const ways = new Map<string, Way>();

  async function firstWay(url: URL): Promise<Way> {
    const route = routeTo(url, network);
    if (typeof route === 'object') return { proxy: route, send: await fetchThrough(route) };
    if (route === 'default') return { send: hostFetch ?? fetch, isHosts: hostFetch !== undefined };
    // Node's own may have been told to follow the variables, and makes no exception for this computer.
    return { send: network.httpsProxy || network.httpProxy ? await fetchThrough(undefined) : fetch };
  }

  async function trustingWay(proxy: Proxy | undefined): Promise<Way> {
    return { proxy, send: await fetchThrough(proxy, await systemTrust(network.certificates)) };
  }

  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const way = ways.get(url.origin) ?? (await firstWay(url));
    if (!way.isHosts) ways.set(url.origin, way);
    try {
      return await sent(way, url, init);
    } catch (error) {
      if (!(error instanceof NoResponse) || !isUntrusted(error.code)) throw error;
      // Nothing has been sent. The system's certificates are slow to read, so only now are they added. Chromium needs
      // this too: it knows neither NODE_EXTRA_CA_CERTS nor, on Linux, the system's bundle.
      const trusting = await trustingWay(way.proxy ?? (error.proxy ? proxyAt(error.proxy) : undefined));
      if (!way.isHosts) ways.set(url.origin, trusting);
      return sent(trusting, url, init);
    }
  };
}

interface Way {
  send: Fetch;
  proxy?: Proxy | undefined;
  /** The system's proxy changes with the network, so nothing is remembered of it. */
  isHosts?: boolean;
}

async function sent({ send, proxy }: Way, url: URL, init: RequestInit | undefined): Promise<Response> {
  try {
    return await send(url.href, { ...init, redirect: 'manual' });
  } catch (error) {
    if (error instanceof NoResponse || init?.signal?.aborted) throw error;
    throw new NoResponse(causeOf(error), proxy?.address);
  }
}
