package edit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// access is a method of a collection: whether it takes a place and a value, and whether its result is printed.
type access struct {
	name                string
	place, value, shown bool
	needs               gen.Features
}

var (
	load     = access{name: "get", place: true, shown: true}
	store    = access{name: "set", place: true, value: true}
	empty    = access{name: "clear", needs: gen.Methods}
	accesses = map[mir.Type][]access{
		mir.TypeArray: {
			load, load, store, store, empty, {name: "push", value: true}, {name: "pop"}, {name: "length", shown: true},
			{name: "insert", place: true, value: true, needs: gen.Methods}, {name: "remove", place: true, needs: gen.Methods},
			{name: "reverse", needs: gen.Methods}, {name: "sort", needs: gen.Methods},
		},
		mir.TypeMap: {load, store, empty, {name: "delete", place: true}, {name: "has", place: true, shown: true}, {name: "size", shown: true}},
	}
)

// storedValue is unlike what programs store themselves.
const storedValue = 77

// insertAccess adds a load or a store at a place that the function uses, often under another name.
func (e *editor) insertAccess() *plan {
	model, found := pick.Weighted(e, e.side.Instrs, func(in change.Placed) int {
		isAccess := in.Op == mir.OpMethod || in.Op == mir.OpFieldGet || in.Op == mir.OpFieldSet
		if isAccess && e.held[in.Args[0]].Type.Set().Within(mir.Collections|mir.Boxes) {
			return 1
		}
		return 0
	})
	if !found {
		return nil
	}
	holder, t := model.Args[0], e.held[model.Args[0]].Type
	if !e.canRead(holder) || pick.Chance(e, 40) {
		holder = e.anyValue(t.Set())
	}
	if holder == mir.NoValue {
		return nil
	}
	name := e.alias(holder)
	detail := fmt.Sprint(name.name, " for ", e.side.Describe(model.Args[0]), ", ", e.standing(&model))
	if model.Op != mir.OpMethod {
		return e.insertField(name, model.Name, detail)
	}
	if t == mir.TypeBox {
		return nil
	}
	a, place := pick.One(e, accesses[t]...), spelling{name: "none"}
	if a.place {
		wanted := mir.Int(pick.Small(e))
		if len(model.Args) > 1 && e.held[model.Args[1]].Type.Set().Within(mir.Ints|mir.Strings) {
			wanted = e.held[model.Args[1]]
			detail += " by " + e.origin(model.Args[1])
		}
		place = e.spell(wanted)
	}
	p := e.insertion(a.name+" by "+place.name, detail, func(b *mir.Builder, reads []mir.Value) {
		args := []mir.Value{name.build(b, reads)}
		if a.place {
			args = append(args, place.build(b, reads[1:]))
		}
		if a.value {
			args = append(args, b.Int(storedValue))
		}
		if a.shown {
			b.Print(b.Method(a.name, args...))
		} else {
			b.Effect(mir.OpMethod, a.name, args...)
		}
	}, slices.Concat(name.reads, place.reads)...)
	return p.needing(a.needs | name.needs | place.needs)
}

// standing says where the spot is, as seen from an access.
func (e *editor) standing(access *change.Placed) string {
	where := "after "
	if e.side.IsEarlier(e.Placed, access) || e.Instr == access.Instr {
		where = "before "
	}
	if e.Depth > 0 {
		where = "in a loop " + where
	}
	return where + change.Shape(access.Instr)
}

// alias returns a way to name a reference: mostly as itself, or else so that an analysis has to follow it.
func (e *editor) alias(holder mir.Value) spelling {
	reads := []mir.Value{holder}
	switch e.Intn(10) {
	case 0:
		return spelling{"element", reads, func(b *mir.Builder, reads []mir.Value) mir.Value {
			shelf := b.NewBox("ArrayBox")
			b.Effect(mir.OpMethod, "push", shelf, reads[0])
			return b.Method("get", shelf, b.Int(0))
		}, gen.Aliasing | gen.Arrays}
	case 1:
		return spelling{"choice", reads, func(b *mir.Builder, reads []mir.Value) mir.Value {
			return b.Select(b.Int(1), reads[0], b.NewBox("ArrayBox"))
		}, gen.Aliasing | gen.Arrays | gen.Mixed}
	}
	return spelling{name: e.side.Describe(holder), reads: reads, build: firstRead}
}

func firstRead(_ *mir.Builder, reads []mir.Value) mir.Value { return reads[0] }

func (e *editor) insertField(holder spelling, field, detail string) *plan {
	if pick.Chance(e, 50) {
		return e.insertion("field_get", detail, func(b *mir.Builder, reads []mir.Value) {
			b.Print(b.Define(mir.OpFieldGet, field, holder.build(b, reads)).Dst)
		}, holder.reads...).needing(holder.needs)
	}
	return e.insertion("field_set", detail, func(b *mir.Builder, reads []mir.Value) {
		b.Effect(mir.OpFieldSet, field, holder.build(b, reads), b.Int(storedValue))
	}, holder.reads...).needing(holder.needs)
}

// spelling is a way to come by a value.
type spelling struct {
	name  string
	reads []mir.Value
	build func(b *mir.Builder, reads []mir.Value) mir.Value
	needs gen.Features
}

// spell returns a way to get a key, at least the first time: as a constant, from a value
// that held it, computed from another, or as the text that a map takes for the same key.
func (e *editor) spell(c mir.Const) spelling {
	if c.Type == mir.TypeInt && pick.Chance(e, 8) {
		text := mir.String(strconv.FormatInt(c.Bits, 10))
		return spelling{name: "text", needs: gen.Strings | gen.Mixed, build: func(b *mir.Builder, _ []mir.Value) mir.Value { return b.Const(text) }}
	}
	v := e.anyValue(c.Type.Set())
	for tries := 0; tries < 3 && v != mir.NoValue && e.held[v] != c; tries++ {
		v = e.anyValue(c.Type.Set())
	}
	isKnown := v == mir.NoValue || e.origin(v) == "constant"
	switch {
	case !isKnown && e.held[v] == c:
		return spelling{name: e.origin(v), reads: []mir.Value{v}, build: firstRead}
	case !isKnown && c.Type == mir.TypeInt:
		offset := c.Bits - e.held[v].Bits
		return spelling{name: "offset " + e.origin(v), reads: []mir.Value{v}, build: func(b *mir.Builder, reads []mir.Value) mir.Value {
			return b.Apply(mir.Add, reads[0], b.Int(offset))
		}}
	}
	return spelling{name: "constant", build: func(b *mir.Builder, _ []mir.Value) mir.Value { return b.Const(c) }}
}

func (e *editor) origin(v mir.Value) string {
	def := e.side.Def(v)
	switch {
	case def != nil && def.Op == mir.OpPhi:
		return "phi"
	case def != nil && def.Op == mir.OpConst:
		return "constant"
	}
	return "value"
}
