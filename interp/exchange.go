package interp

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// adopt copies a run's arguments into the machine. What they share, the copies share.
func (m *machine) adopt(args []outcome.Value) []value {
	copies := map[*outcome.Contents]*object{}
	var pending []*outcome.Contents
	copyOf := func(v outcome.Value) value {
		switch {
		case v.Type == mir.TypeString:
			return m.newString(v.Text)
		case v.Type.Set().Within(mir.Scalars):
			return value{typ: v.Type, bits: v.Bits}
		case v.Contents == nil:
			return unsupported("an argument that is a " + v.Type.String() + " without contents")
		case copies[v.Contents] == nil:
			copies[v.Contents] = m.newObject(v.Type, v.Text).object
			pending = append(pending, v.Contents)
		}
		return value{typ: v.Type, object: copies[v.Contents]}
	}
	adopted := make([]value, len(args))
	for i, arg := range args {
		adopted[i] = copyOf(arg)
	}
	for len(pending) > 0 {
		contents := pending[0]
		pending = pending[1:]
		for i, item := range contents.Items {
			if contents.Keys == nil {
				m.arrayPush(copies[contents], copyOf(item))
			} else {
				m.store(copies[contents], contents.Keys[i], copyOf(item))
			}
		}
	}
	return adopted
}

// export copies a returned value out of the machine. A weak reference leaves its target behind.
func export(root value) outcome.Value {
	copies := map[*object]*outcome.Contents{}
	var pending []value
	copyOf := func(v value) outcome.Value {
		if !mir.References.Has(v.typ.Set()) {
			return outcome.Value{Const: v.asConst()}
		}
		if copies[v.object] == nil {
			copies[v.object] = &outcome.Contents{}
			pending = append(pending, v)
		}
		return outcome.Value{Const: v.asConst(), Contents: copies[v.object]}
	}
	result := copyOf(root)
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		contents := copies[v.object]
		for _, item := range v.items {
			contents.Items = append(contents.Items, copyOf(item))
		}
		for _, key := range slices.Sorted(maps.Keys(v.entries)) {
			item := v.entries[key]
			if v.typ == mir.TypeMap || item.typ != mir.TypeNull {
				contents.Keys, contents.Items = append(contents.Keys, key), append(contents.Items, copyOf(item))
			}
		}
	}
	return result
}
