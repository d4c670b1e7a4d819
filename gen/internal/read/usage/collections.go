package usage

import "slices"

func (t *tracer) makeDict(args []symbol) symbol {
	made := dictOf(map[string]symbol{})
	for pair := range slices.Chunk(args, 2) {
		set(made, pair[0], pair[len(pair)-1])
	}
	return made
}

func set(s, key, value symbol) {
	key.mark(Text)
	names := key.strings()
	for _, t := range s {
		if t.dict == nil {
			value.mark(Mentioned)
			continue
		}
		if len(names) == 0 {
			t.dict.rest = t.dict.grow(t.dict.rest, value)
		}
		for _, name := range names {
			t.dict.entries[name] = t.dict.grow(t.dict.entries[name], value)
		}
	}
}

func (t *tracer) callMap(name string, args []symbol) (symbol, bool) {
	first, last := args[0], args[len(args)-1]
	switch name {
	case "index", "get":
		for _, key := range args[1:] {
			first = t.index(first, key)
		}
		return first, true
	case "dig":
		if len(args) < 3 {
			return nil, true
		}
		for _, key := range args[:len(args)-2] {
			last = t.index(last, key)
		}
		return alternatives(last, args[len(args)-2]), true
	case "pluck":
		return listOf(t.index(union(args[1:]...), first)), true
	case "hasKey":
		if !t.refusing {
			t.index(first, last).mark(Mentioned)
		}
		return nil, true
	case "set":
		if len(args) == 3 {
			set(first, args[1], last)
		}
		return first, true
	case "omit", "unset":
		first.mark(AsMap)
		return first, true
	case "pick":
		picked := dictOf(map[string]symbol{})
		for _, key := range args[1:] {
			set(picked, key, t.index(first, key))
		}
		return picked, true
	case "merge", "mergeOverwrite":
		all := alternatives(args...).flat()
		all.mark(AsMap)
		for _, target := range first {
			if target.dict != nil {
				target.dict.merged = target.dict.grow(target.dict.merged, all)
			}
		}
		return all, true
	case "keys":
		last.mark(AsMap)
		var keys []symbol
		for _, turn := range t.turns(last) {
			keys = append(keys, turn.key)
		}
		return listOf(keys...), true
	case "values":
		last.mark(AsMap)
		return listOf(t.each(last)), true
	}
	return nil, false
}

func (t *tracer) callList(name string, args []symbol) (symbol, bool) {
	first, last := args[0], args[len(args)-1]
	switch name {
	case "concat":
		all := union(args...)
		all.mark(AsList)
		return all, true
	case "append", "push", "prepend":
		first.mark(AsList)
		// A list of arguments is read by position.
		if name == "prepend" && len(first) == 1 && first[0].list != nil {
			return listOf(append([]symbol{last}, first[0].list.items...)...), true
		}
		return union(first, listOf(last)), true
	case "uniq", "compact", "rest", "initial", "reverse", "without", "slice":
		first.mark(AsList)
		return first, true
	case "sortAlpha", "toStrings":
		first.mark(AsList)
		t.each(first).mark(Printed)
		return first, true
	case "first", "last":
		first.mark(AsList)
		return t.each(first), true
	case "has":
		last.mark(AsList)
		items := t.each(last)
		compare(first, items)
		compare(items, first)
		return nil, true
	case "join":
		last.mark(AsList)
		t.each(last).mark(Printed)
		return nil, true
	}
	return nil, false
}
