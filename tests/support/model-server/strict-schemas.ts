import { demand, TOOLSET, type Body } from './body';

type Schema = Record<string, unknown>;

const KEYWORDS = (
  '$schema $defs $ref type title description default enum const anyOf allOf pattern format ' +
  'properties required additionalProperties items minItems'
).split(' ');
const FORMATS = 'date-time time date duration email hostname uri ipv4 ipv6 uuid'.split(' ');

/** Strict tools and output formats may use only a part of JSON Schema. */
export function checkStrictSchemas({ tools, output_config }: Body): void {
  const roots: Schema[] = tools.flatMap((tool) => (tool.type !== TOOLSET && tool.strict ? [tool.input_schema] : []));
  demand(roots.length <= 20, 'More than 20 strict tools');
  if (output_config?.format) roots.push(output_config.format.schema);
  const nodes = roots.flatMap((root) => walk(root, root, []));
  nodes.forEach(checkNode);
  const parameters = nodes.flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties as Record<string, Schema>).map(([name, { anyOf, type }]) => ({
      isOptional: !(required as string[]).includes(name),
      isUnion: Boolean(anyOf) || Array.isArray(type),
    })),
  );
  demand(parameters.filter(({ isOptional }) => isOptional).length <= 24, 'More than 24 optional parameters');
  demand(parameters.filter(({ isUnion }) => isUnion).length <= 16, 'More than 16 union-typed parameters');
}

function walk(node: Schema, root: Schema, above: Schema[]): Schema[] {
  demand(!above.includes(node), 'Strict schemas cannot be recursive');
  const { properties = {}, items = [], anyOf = [], allOf = [], $ref } = node;
  const children = [Object.values(properties as Schema), items, anyOf, allOf].flat() as Schema[];
  if (typeof $ref === 'string') {
    const target = $ref === '#' ? root : (root.$defs as Schema | undefined)?.[$ref.replace(/^#\/\$defs\//, '')];
    demand(target, `Strict schemas allow only local references, not ${$ref}`);
    children.push(target as Schema);
  }
  return [node, ...children.flatMap((child) => walk(child, root, [...above, node]))];
}

function checkNode(node: Schema): void {
  for (const key of Object.keys(node)) demand(KEYWORDS.includes(key), `Strict schemas do not support ${key}`);
  demand(node.type !== 'object' || node.additionalProperties === false, 'additionalProperties must be false');
  demand(!node.anyOf || !(node.type || node.properties), 'anyOf cannot stand beside type or properties');
  demand(Number(node.minItems ?? 0) <= 1, 'minItems must be 0 or 1');
  demand(typeof node.format !== 'string' || FORMATS.includes(node.format), 'Unsupported string format');
  const values = [node.const ?? null, ...((node.enum ?? []) as unknown[])];
  demand(!values.some((value) => value instanceof Object), 'enum and const take only scalars');
}
