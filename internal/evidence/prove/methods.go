package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// model is the meaning of a builtin. A method's first argument is its receiver.
type model func(x *executor, args []*term.Term) *term.Term

// methodModels holds the methods that have no hot helper, by their usual names. The others are events.
var methodModels = [mir.NumTypes]map[string]model{
	mir.TypeArray: {
		"pop": func(x *executor, a []*term.Term) *term.Term { return x.arrayPop(a[0], x.Null()) },
		"clear": func(x *executor, a []*term.Term) *term.Term {
			x.store(term.Lengths, a[0], x.Null(), x.Int(0))
			return x.Null()
		},
	},
	mir.TypeMap: {
		"delete": func(x *executor, a []*term.Term) *term.Term {
			key := x.spelling(a[1])
			return x.Join(x.Choose(x.markKey(a[0], key, false), x.String("Deleted key: "), x.String("Key not found: ")), key)
		},
	},
	mir.TypeString: {
		"length": func(x *executor, a []*term.Term) *term.Term { return x.Length(a[0]) },
		"substring": func(x *executor, a []*term.Term) *term.Term {
			return x.Apply(term.Substring, a[0], x.position(a, 1, nil), x.position(a, 2, x.Length(a[0])))
		},
		"indexOf":     (*executor).indexOf,
		"lastIndexOf": (*executor).lastIndexOf,
		"contains":    func(x *executor, a []*term.Term) *term.Term { return x.Bool(x.contains(a)) },
		"startsWith":  func(x *executor, a []*term.Term) *term.Term { return x.Apply(term.StartsWith, a[0], x.spelling(a[1])) },
		"concat":      func(x *executor, a []*term.Term) *term.Term { return x.Join(a[0], x.spelling(a[1])) },
		"replace": func(x *executor, a []*term.Term) *term.Term {
			return x.Apply(term.Replaced, a[0], x.spelling(a[1]), x.spelling(a[2]))
		},
		"trim": func(x *executor, a []*term.Term) *term.Term { return x.Apply(term.Trimmed, a[0]) },
	},
}

// firstPosition says from which argument on a string's method takes positions.
var firstPosition = map[string]int{"substring": 0, "indexOf": 1, "lastIndexOf": 1}

func (x *executor) position(args []*term.Term, i int, missing *term.Term) *term.Term {
	if i >= len(args) {
		return missing
	}
	return x.when(x.Is(args[i], mir.Ints),
		func() *term.Term { return x.As(args[i], mir.Ints) },
		func() *term.Term { return x.Apply(term.Position, x.spelling(args[i])) })
}

func (x *executor) indexOf(a []*term.Term) *term.Term {
	return x.Apply(term.IndexOf, a[0], x.spelling(a[1]), x.position(a, 2, x.Int(0)))
}

func (x *executor) lastIndexOf(a []*term.Term) *term.Term {
	return x.Apply(term.LastIndexOf, a[0], x.spelling(a[1]), x.position(a, 2, x.Length(a[0])))
}

func (x *executor) contains(a []*term.Term) term.Cond { return x.Less(x.Int(-1), x.indexOf(a[:2])) }

func (x *executor) method(name string, receiver *term.Term, args []*term.Term) *term.Term {
	types := mir.Boxes
	for t := range receiver.Types.Each() {
		if mir.Methods(t, name) != nil {
			types |= t.Set()
		}
	}
	return x.byType(receiver, types, func(t mir.Type, self *term.Term) *term.Term {
		if t == mir.TypeBox {
			return x.boxMethod(name, self, args)
		}
		return x.builtinMethod(t, name, self, args)
	})
}

func (x *executor) builtinMethod(t mir.Type, name string, self *term.Term, args []*term.Term) *term.Term {
	switch name {
	case "birth":
		return x.Null()
	case "toString", "getField", "setField":
		return x.commonMethod(t, name, self, args)
	}
	rows := mir.Methods(t, name)
	taking := func(args []*term.Term) work {
		at := slices.IndexFunc(rows, func(row *mir.Builtin) bool { return len(row.Params) == len(args) })
		if at < 0 {
			return nil
		}
		return func() *term.Term { return x.runMethod(t, rows[at], self, args) }
	}
	asItStands, fits := taking(args), term.True
	switch {
	case asItStands != nil:
		fits = x.positionsAreInts(t, rows[0], args)
	case t == mir.TypeArray && len(args) > len(rows[0].Params):
		asItStands, fits = taking(args[:len(rows[0].Params)]), term.False
	default:
		asItStands, fits = x.trap, term.False
	}
	if len(args) == 0 || fits == term.True || taking(args[1:]) == nil {
		return asItStands()
	}
	return x.when(x.And(fits.Not(), x.Identical(self, args[0])), taking(args[1:]), asItStands)
}

func (x *executor) positionsAreInts(t mir.Type, row *mir.Builtin, args []*term.Term) term.Cond {
	first, has := firstPosition[row.Name()]
	all := term.True
	for i := first; has && t == mir.TypeString && i < len(args); i++ {
		all = x.And(all, x.Is(args[i], mir.Ints))
	}
	return all
}

func (x *executor) runMethod(t mir.Type, row *mir.Builtin, self *term.Term, args []*term.Term) *term.Term {
	if row.Access != mir.NoAccess {
		result, _ := x.access(row.Access, self, args)
		return result
	}
	args = append([]*term.Term{self}, args...)
	modelled := methodModels[t][row.Name()]
	if modelled != nil {
		return modelled(x, args)
	}
	return x.unmodelled(t.String()+" "+row.Name(), row, args)
}

// unmodelled is an event that does no more than the tables declare.
func (x *executor) unmodelled(label string, row *mir.Builtin, args []*term.Term) *term.Term {
	return x.happen(&event{label: label, args: args, heap: x.heap, changes: row.Effects.Has(mir.WritesHeap | mir.Shrinks | mir.Allocates)})
}

// commonMethod runs those that take exactly their arguments.
func (x *executor) commonMethod(t mir.Type, name string, self *term.Term, args []*term.Term) *term.Term {
	if len(args) != len(mir.Methods(t, name)[0].Params) {
		return x.trap()
	}
	if name == "toString" {
		return x.spelling(self)
	}
	isBadKey := x.And(term.Truth(t == mir.TypeMap), x.Is(args[0], mir.Strings).Not())
	return x.when(isBadKey, giving(x.String("[map/bad-key] field name must be string")), func() *term.Term {
		if name == "getField" {
			return x.readField(self, x.spelling(args[0]))
		}
		return x.writeField(self, x.spelling(args[0]), args[1])
	})
}
