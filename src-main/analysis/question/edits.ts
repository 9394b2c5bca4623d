import { InputError } from "../../common/errors.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { labelKey, LabelSet } from "../labels.ts";
import { isUnsureMark, Options, type Definition, type Option } from "./question.ts";

// Each gives the next version, or the very same object where nothing changes.

function changed(definition: Definition, id: number, change: Partial<Option>): Definition {
  return { ...definition, options: definition.options.with(id - 1, { ...definition.options[id - 1], ...change }) };
}

const redefined = (definition: Definition): Definition => ({ ...definition, meaning: definition.meaning + 1 });

function appended(definition: Definition, names: string[], isListed: boolean): Definition {
  const first = definition.options.length + 1;
  const added = names.map((name, at) => ({ id: first + at, name, description: "", isListed }));
  return added.length === 0 ? definition : { ...definition, options: [...definition.options, ...added] };
}

function checkName(name: string): void {
  if (isUnsureMark(name)) throw new InputError(`${quote(name)} marks a row as unsure, so no class can have that name.`);
}

export function optionNamed(definition: Definition, name: string): Option {
  const options = new Options(definition);
  const found = options.live.find((option) => labelKey(option.name) === labelKey(name));
  if (found) return found;
  throw new InputError(
    `There is no class ${quote(name)}. Give one of ${quoteAll(options.live.map(({ name }) => name))}.`,
  );
}

/** The labels that people wrote become options, each under its commonest spelling. */
export function withLabels(definition: Definition, spellings: Iterable<[label: string, rows: number]>): Definition {
  const options = new Options(definition);
  const unknown = Iterator.from(spellings).filter(([label]) => options.find(label) === undefined);
  return appended(definition, new LabelSet(unknown).names, false);
}

/** A new class may take rows from the others, so it redefines them. */
export function withListed(definition: Definition, names: string[]): Definition {
  names.forEach(checkName);
  const [live, keys] = [new Options(definition).live, new Set(names.map(labelKey))];
  const unlisted = live.filter(({ name, isListed }) => !isListed && keys.has(labelKey(name)));
  const listed = unlisted.reduce((next, { id }) => changed(next, id, { isListed: true }), definition);
  const known = new Set(live.map(({ name }) => labelKey(name)));
  const added = names.filter((name) => !known.has(labelKey(name)));
  return added.length === 0 ? listed : redefined(appended(listed, added, true));
}

export function withoutOption(definition: Definition, id: number): Definition {
  const none = new Options(definition).none === id ? undefined : definition.none;
  return changed({ ...definition, none }, id, { isRemoved: true });
}

export function renamed(definition: Definition, id: number, name: string): Definition {
  checkName(name);
  const { name: old, formerNames = [] } = definition.options[id - 1];
  if (name === old) return definition;
  // It stays the class for "none of these" under a name that no longer says so.
  const { none } = new Options(definition);
  return changed(none === id ? { ...definition, none } : definition, id, { name, formerNames: [...formerNames, old] });
}

export function merged(definition: Definition, from: number, into: number): Definition {
  if (from === into) throw new InputError("A class cannot be merged into itself. Name another.");
  const options = definition.options.map((option) =>
    option.id === from || option.mergedInto === from ? { ...option, mergedInto: into } : option,
  );
  return { ...definition, options };
}

/** Takes a rename or a merge back: these options are again as they were. */
export function restored(definition: Definition, earlier: Option[]): Definition {
  return earlier.reduce(
    (each, { id, name, mergedInto }) => changed(renamed(each, id, name), id, { mergedInto }),
    definition,
  );
}

export function described(definition: Definition, id: number, description: string): Definition {
  return definition.options[id - 1].description === description
    ? definition
    : redefined(changed(definition, id, { description }));
}

export function instructed(definition: Definition, instruction: string): Definition {
  if (definition.instruction === instruction) return definition;
  // Its first wording only says what the reviewers had in mind.
  return definition.instruction === null ? { ...definition, instruction } : redefined({ ...definition, instruction });
}

export function withNone(definition: Definition, name: string): Definition {
  checkName(name);
  const next = withLabels(definition, [[name, 1]]);
  const none = new Options(next).find(name);
  return none === next.none ? next : { ...next, none };
}

/** Files that are out with people still use a class's former name, so no other class can take it. */
export function checkNamesAreFree(before: Definition, next: Definition): void {
  const earlier = new Options(before);
  const now = new Options(next);
  for (const { id, name } of now.live) {
    const owner = earlier.find(name) ?? id;
    const wasRenamed =
      owner > 0 &&
      next.options.some(
        ({ id: other, formerNames, isRemoved }) =>
          !isRemoved && now.current(other) !== id && formerNames?.some((former) => labelKey(former) === labelKey(name)),
      );
    if (wasRenamed && now.current(owner) !== id)
      throw new InputError(
        `${quote(name)} was the name of ${quote(now.nameOf(owner))}, and files that people are filling may still use it so. Choose another name.`,
      );
  }
}

export function checkDistinct(definition: Definition): void {
  const twice = Map.groupBy(new Options(definition).live, ({ name }) => labelKey(name))
    .values()
    .find(({ length }) => length > 1);
  if (twice)
    throw new InputError(`Two classes would be called ${quote(twice[0].name)}. Merge them, or choose another name.`);
}
