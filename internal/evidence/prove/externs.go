package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// externModels holds the externs that are no hot helpers, by their usual names. The others are events.
// Each argument has one of the types that the table gives for it.
var externModels = map[string]model{
	mir.Print:             printing("print"),
	"nyash.console.warn":  printing("warn"),
	"nyash.console.error": printing("report an error"),
	"exit": func(x *executor, a []*term.Term) *term.Term {
		x.effect(exiting, x.intOrZero(x.argument(a, 0)))
		return x.trap() // nothing follows
	},
	"panic": func(x *executor, _ []*term.Term) *term.Term { return x.trap() },
	"env.get": func(x *executor, a []*term.Term) *term.Term {
		return x.happen(&event{label: readEnvironment, args: []*term.Term{x.spelling(a[0])}})
	},

	"nyash.string.concat_hh":               func(x *executor, a []*term.Term) *term.Term { return x.joined(a[:2]) },
	"nyash.string.concat3_hhh":             func(x *executor, a []*term.Term) *term.Term { return x.joined(a[:3]) },
	"nyash.string.substring_hii":           substringOf(1),
	"nyash.string.substring_concat_hhii":   substringOf(2),
	"nyash.string.substring_concat3_hhhii": substringOf(3),
	"nyash.string.substring_len_hii": func(x *executor, a []*term.Term) *term.Term {
		return x.Length(x.Apply(term.Substring, x.spelling(a[0]), x.intOrZero(a[1]), x.intOrZero(a[2])))
	},
	"nyash.string.insert_hsi": func(x *executor, a []*term.Term) *term.Term {
		return x.Join(x.Apply(term.Substring, a[0], x.Int(0), a[2]), a[1], x.Apply(term.Substring, a[0], a[2], x.Length(a[0])))
	},
	"nyash.string.len_h":          func(x *executor, a []*term.Term) *term.Term { return x.Length(a[0]) },
	"nyash.string.charCodeAt_h":   func(x *executor, a []*term.Term) *term.Term { return x.Apply(term.ByteAt, a[0], a[1]) },
	"nyash.string.indexOf_hh":     func(x *executor, a []*term.Term) *term.Term { return x.indexOf(a[:2]) },
	"nyash.string.lastIndexOf_hh": func(x *executor, a []*term.Term) *term.Term { return x.lastIndexOf(a[:2]) },
	"nyash.string.contains_hh":    func(x *executor, a []*term.Term) *term.Term { return x.Flag(x.contains(a)) },
	"nyash.string.eq_hh":          func(x *executor, a []*term.Term) *term.Term { return x.Flag(x.Same(a[0], a[1])) },
	"nyash.string.lt_hh":          func(x *executor, a []*term.Term) *term.Term { return x.Flag(x.Holds(term.StringLess, a[0], a[1])) },

	"nyash.array.has_hh":     on(mir.Arrays, func(x *executor, a []*term.Term) *term.Term { return x.Flag(x.holds(a[0], a[1])) }),
	"nyash.array.slot_pop_h": on(mir.Arrays, func(x *executor, a []*term.Term) *term.Term { return x.arrayPop(a[0], x.Int(0)) }),
	"nyash.map.delete_hh": on(mir.Maps, func(x *executor, a []*term.Term) *term.Term {
		return x.Flag(x.markKey(a[0], x.spelling(a[1]), false))
	}),
	"nyash.runtime_data.push_hh": on(mir.Arrays, func(x *executor, a []*term.Term) *term.Term { return x.arrayPush(a[0], a[1]) }),
	"nyash.any.length_h": on(mir.Collections|mir.Strings, func(x *executor, a []*term.Term) *term.Term {
		return x.method("length", a[0], nil)
	}),
	"nyash.any.toString_h": func(x *executor, a []*term.Term) *term.Term { return x.text(a[0]) },
	"nyash.box.from_i64":   func(_ *executor, a []*term.Term) *term.Term { return a[0] },
}

func printing(label string) model {
	return func(x *executor, args []*term.Term) *term.Term {
		if len(args) == 0 {
			return x.effect(label)
		}
		return x.effect(label, x.text(args[0]))
	}
}

func substringOf(parts int) model {
	return func(x *executor, a []*term.Term) *term.Term {
		return x.Apply(term.Substring, x.joined(a[:parts]), a[parts], a[parts+1])
	}
}

// on makes a model give 0 unless its first argument has one of the types.
func on(types mir.TypeSet, m model) model {
	return func(x *executor, args []*term.Term) *term.Term {
		return x.when(x.Is(args[0], types), func() *term.Term {
			return m(x, append([]*term.Term{x.As(args[0], types)}, args[1:]...))
		}, giving(x.Int(0)))
	}
}

func (x *executor) joined(values []*term.Term) *term.Term {
	parts := make([]*term.Term, len(values))
	for i, v := range values {
		parts[i] = x.spelling(v)
	}
	return x.Join(parts...)
}

func (x *executor) intOrZero(v *term.Term) *term.Term {
	return x.Choose(x.Is(v, mir.Ints), x.As(v, mir.Ints), x.Int(0))
}

func (x *executor) extern(row *mir.Builtin, args []*term.Term) *term.Term {
	modelled := x.models[row.Name()]
	switch {
	case len(args) < len(row.Params):
		return x.trap()
	case row.Helper != nil:
		return x.helper(row.Helper, args)
	case modelled == nil:
		return x.unmodelled(row.Name(), row, args)
	}
	fits, narrowed := term.True, append([]*term.Term{}, args...)
	for i, types := range row.Params {
		fits, narrowed[i] = x.And(fits, x.Is(args[i], types)), x.As(args[i], types)
	}
	return x.when(fits,
		func() *term.Term { return modelled(x, narrowed) },
		func() *term.Term { return x.unmodelled(row.Name(), row, args) })
}

// resultDifferences says which waiver gives a helper the result of its method.
var resultDifferences = map[mir.Access]interp.Differences{
	mir.ArrayGet: interp.ArrayGetAbsent, mir.MapGet: interp.MapGetAbsent, mir.MapHas: interp.HasResult,
	mir.ArraySet: interp.StoreResult, mir.ArrayPush: interp.StoreResult, mir.MapSet: interp.StoreResult,
}

func (x *executor) helper(h *mir.Helper, args []*term.Term) *term.Term {
	keyDifference := interp.IndexType
	if h.Access.Receiver() == mir.TypeMap {
		keyDifference = interp.KeyType
	}
	if h.IntKey && x.waived&keyDifference == 0 {
		x.need(x.Is(args[1], mir.Ints))
	}
	if h.IntValue && x.waived&interp.ValueType == 0 {
		x.need(x.Is(args[h.Access.Arity()], mir.Ints))
	}
	return on(h.Access.Receiver().Set(), func(x *executor, args []*term.Term) *term.Term {
		asMethod, asHelper := x.access(h.Access, args[0], args[1:])
		switch {
		case x.waived&resultDifferences[h.Access] != 0:
			return asMethod
		case h.Classic && (h.Access == mir.ArraySet || h.Access == mir.MapSet):
			return x.Int(0)
		}
		return asHelper
	})(x, args)
}
