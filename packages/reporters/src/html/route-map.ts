import type { Finding, Report } from '@bug-hunter/contracts';
import { groupBy, type EntryPointRef } from '@bug-hunter/contracts/internal';
import {
  ACCESS_WORDS,
  INPUT_WORDS,
  NO_TIE,
  inputName,
  recordUse,
  sinkName,
  titleOf,
  verbOf,
  whyNoEntryPoints,
} from '../entry-point-words.js';
import type { Entry, RouteLink, RouteMap, RouteRow } from './page-data.js';

const keyOf = (one: EntryPointRef): string => `${one.access} ${titleOf(one)}`;
const placeOf = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;

export type RouteLinker = (finding: Finding) => RouteLink[];

/** Titles, so that a link still fits a later scan. A namesake adds its number. */
function idsOf(entryPoints: readonly EntryPointRef[]): string[] {
  const seen = new Map<string, number>();
  return entryPoints.map(titleOf).map((title) => {
    const count = (seen.get(title) ?? 0) + 1;
    seen.set(title, count);
    return count === 1 ? title : `${count} ${title}`;
  });
}

/** Two programs of one repository may serve the same path: the finding's own files tell which. */
export function routeLinker({ entryPoints = [] }: Report): RouteLinker {
  const ids = idsOf(entryPoints);
  const byKey = groupBy(
    entryPoints.map((one, at) => ({ id: ids[at] ?? '', key: keyOf(one), file: one.handler.file })),
    ({ key }) => key,
  );
  return ({ entryPoints: named = [], file, trace = [] }) => {
    const files = new Set([file, ...trace.map(({ location }) => location.file)]);
    return named.map((one) => {
      const all = byKey.get(keyOf(one)) ?? [];
      const near = all.filter((route) => files.has(route.file));
      const own = near.length > 0 ? near : all;
      return { title: titleOf(one), access: one.access, ids: own.map(({ id }) => id) };
    });
  };
}

/** Absent for a stored report that has no map. */
export function routeMapOf(report: Report, entries: readonly Entry[]): RouteMap | undefined {
  const { entryPoints, entryPointParts: parts } = report;
  if (entryPoints === undefined || parts === undefined) return undefined;
  const links = entries.flatMap(({ tags, routes }, entry) =>
    tags.includes('open') ? routes.flatMap(({ ids }) => ids.map((id) => ({ id, entry }))) : [],
  );
  const findings = groupBy(links, ({ id }) => id);
  const ids = idsOf(entryPoints);
  const inputs = parts.inputs.map(inputName);
  const routes = entryPoints.map((one, at): RouteRow => {
    const { kind, path, access, handler, check, chain, stores, sinks, input } = one;
    const id = ids[at] ?? '';
    return {
      ...{ id, kind, path, access, chain, stores, sinks, input },
      rights: one.rights ?? [],
      records: one.records ?? [],
      verb: verbOf(one),
      handler: { text: handler.name ?? '', place: placeOf(handler) },
      accessNote: check?.note ?? ACCESS_WORDS[access],
      check: check && { text: check.code, place: placeOf(check) },
      inputs: one.inputs.flatMap((position) => inputs[position] ?? []),
      inputNote: INPUT_WORDS[input],
      isExposed: sinks.some((sink) => parts.sinks[sink]?.reachedByInput),
      findings: [...new Set(findings.get(id)?.map(({ entry }) => entry))],
    };
  });
  return {
    routes,
    whyEmpty: whyNoEntryPoints(report),
    parts: {
      chain: parts.chain.map((stage) => ({ text: stage.name, place: placeOf(stage) })),
      stores: parts.stores.map((use) => ({
        text: use.store,
        note: use.operation,
        place: placeOf(use),
      })),
      rights: (parts.rights ?? []).map((right) => ({ text: right.name, place: placeOf(right) })),
      records: (parts.records ?? []).map(({ tie, ...use }) => ({
        text: recordUse(use),
        note: tie ? `tied to the caller by ${tie.code} at ${placeOf(tie)}` : NO_TIE,
        place: placeOf(use),
      })),
      sinks: parts.sinks.map((sink) => ({
        text: sink.code,
        note: sinkName(sink),
        isAlarm: sink.reachedByInput,
        place: placeOf(sink),
      })),
    },
  };
}
