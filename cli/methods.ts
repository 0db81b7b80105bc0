import fs from 'node:fs';

/**
 * Returns a function that lists the HTTP methods of a path's route, or gives undefined if no route matches. Static
 * paths win, as they do in Next.js.
 */
export function methodsFrom(openApiFile: string): (path: string) => string[] | undefined {
  const { paths } = JSON.parse(fs.readFileSync(openApiFile, 'utf8')) as { paths: Record<string, object> };
  const routes = Object.entries(paths)
    .sort(([a], [b]) => Number(a.includes('{')) - Number(b.includes('{')))
    .map(([path, operations]) => {
      const methods = Object.keys(operations).map((method) => method.toUpperCase());
      return {
        pattern: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`),
        methods: [...new Set([...methods, ...(methods.includes('GET') ? ['HEAD'] : []), 'OPTIONS'])],
      };
    });
  return (path) => routes.find(({ pattern }) => pattern.test(path))?.methods;
}
