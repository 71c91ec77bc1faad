package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// world gives terms their values, for one list of arguments. An object is a number in Bits.
type world struct {
	*attempt
	objects []outcome.Value
	values  map[*term.Term]mir.Const
}

func (w *world) adopt(v outcome.Value) mir.Const {
	if v.Contents == nil {
		return v.Const
	}
	at := slices.IndexFunc(w.objects, func(o outcome.Value) bool { return o.Contents == v.Contents })
	if at < 0 {
		at, w.objects = len(w.objects), append(w.objects, v)
	}
	return mir.Const{Type: v.Type, Text: v.Text, Bits: int64(at + 1)}
}

func (w *world) holds(c term.Cond) bool {
	for c != term.True && c != term.False {
		atom, yes, no := w.Split(c)
		c = no
		if w.value(atom) == mir.Bool(true) {
			c = yes
		}
	}
	return c == term.True
}

func (w *world) chosen(t *term.Term) *term.Term { return t.Args[slices.IndexFunc(t.Guards, w.holds)] }

func (w *world) cell(memory *term.Term, object, key mir.Const) mir.Const {
	switch {
	case memory.Op == term.Cases:
		return w.cell(w.chosen(memory), object, key)
	case memory.Op == term.Store && w.value(memory.Args[1]) == object && w.value(memory.Args[2]) == key:
		return w.value(memory.Args[3])
	case memory.Op == term.Store:
		return w.cell(memory.Args[0], object, key)
	}
	contents := &outcome.Contents{}
	if object.Bits > 0 {
		contents = w.objects[object.Bits-1].Contents
	}
	at := slices.Index(contents.Keys, key.Text)
	switch memory.Region() {
	case term.Lengths, term.Sizes:
		return mir.Int(int64(len(contents.Items)))
	case term.Present:
		return mir.Bool(at >= 0)
	case term.Items:
		at = int(key.Bits)
	default:
	}
	if at < 0 || at >= len(contents.Items) {
		return mir.Const{}
	}
	return w.adopt(contents.Items[at])
}

func (w *world) value(t *term.Term) mir.Const {
	c, known := w.values[t]
	if !known {
		c = w.compute(t)
		w.values[t] = c
	}
	return c
}

func (w *world) compute(t *term.Term) mir.Const {
	arg := func(i int) mir.Const { return w.value(t.Args[i]) }
	switch t.Op {
	case term.Const:
		return t.Const
	case term.Fresh:
		first, _ := t.Types.Only()
		return mir.Const{Type: first, Text: t.Const.Text, Bits: -int64(t.ID)}
	case term.Cases:
		return w.value(w.chosen(t))
	case term.Narrow:
		first, _ := t.Types.Only()
		if !t.Types.Has(arg(0).Type.Set()) {
			return mir.Const{Type: first}
		}
		return arg(0)
	case term.Sum, term.Concat:
		result := t.Const
		for i := range t.Args {
			result.Type, result.Text = arg(i).Type, result.Text+arg(i).Text
			if t.Op == term.Sum {
				result.Bits += t.Factors[i] * arg(i).Bits
			}
		}
		return result
	case term.Load:
		return w.cell(t.Args[0], arg(1), arg(2))
	case term.HasType:
		return mir.Bool(arg(0).Type == t.Const.Type)
	case term.Less:
		return mir.Bool(arg(0).Bits < arg(1).Bits)
	case term.Same:
		return mir.Bool(arg(0) == arg(1))
	case term.Named:
		return mir.Bool(w.holds(t.Guards[0]))
	case term.Apply:
		return w.apply(t)
	default:
		panic(fmt.Sprint("no value for a term of the kind ", t.Op))
	}
}

func (w *world) apply(t *term.Term) mir.Const {
	first := w.value(t.Args[0])
	switch t.Func {
	case term.BoxName:
		return mir.String(first.Text)
	case term.ContainsItself: // no argument does, and the text is taken before any store
		return mir.Bool(false)
	case term.Replaced:
		return mir.String(strings.ReplaceAll(first.Text, w.value(t.Args[1]).Text, w.value(t.Args[2]).Text))
	case term.ArrayText:
		var texts []string
		for i := range w.cell(t.Args[2], first, mir.Const{}).Bits {
			texts = append(texts, (&executor{attempt: w.attempt}).text(w.Constant(w.cell(t.Args[1], first, mir.Int(i)))).Const.Text)
		}
		return mir.String("[" + strings.Join(texts, ", ") + "]")
	}
	args := make([]mir.Const, len(t.Args))
	for i, arg := range t.Args {
		args[i] = w.value(arg)
	}
	return t.Func.Eval(args)
}

// export reads a value out of the heap that an event sees.
func (w *world) export(c mir.Const, heap term.Heap, made map[mir.Const]*outcome.Contents) outcome.Value {
	if !c.Type.Set().Has(mir.References) {
		return outcome.Value{Const: c}
	}
	v := outcome.Value{Const: mir.Const{Type: c.Type, Text: c.Text}, Contents: made[c]}
	if v.Contents != nil {
		return v
	}
	v.Contents = &outcome.Contents{}
	made[c] = v.Contents
	read := func(region term.Region, key mir.Const) mir.Const { return w.cell(heap[region], c, key) }
	if c.Type == mir.TypeArray {
		for i := range read(term.Lengths, mir.Const{}).Bits {
			v.Contents.Items = append(v.Contents.Items, w.export(read(term.Items, mir.Int(i)), heap, made))
		}
		return v
	}
	region := map[mir.Type]term.Region{mir.TypeMap: term.Entries, mir.TypeBox: term.Fields}[c.Type]
	for _, key := range w.keys(heap[region]) {
		item := read(region, mir.String(key))
		if c.Type == mir.TypeMap && read(term.Present, mir.String(key)) == mir.Bool(true) || c.Type == mir.TypeBox && item.Type != mir.TypeNull {
			v.Contents.Keys, v.Contents.Items = append(v.Contents.Keys, key), append(v.Contents.Items, w.export(item, heap, made))
		}
	}
	if c.Type == mir.TypeMap && read(term.Sizes, mir.Const{}).Bits != int64(len(v.Contents.Keys)) {
		v.Text = "a map of the wrong size"
	}
	return v
}

// keys lists all that an object may have in a memory.
func (w *world) keys(memory *term.Term) []string {
	keys := map[string]bool{}
	for _, object := range w.objects {
		for _, key := range object.Contents.Keys {
			keys[key] = true
		}
	}
	for ; memory.Op != term.Memory; memory = memory.Args[0] {
		for memory.Op == term.Cases {
			memory = w.chosen(memory)
		}
		if memory.Op == term.Memory {
			break
		}
		keys[w.value(memory.Args[2]).Text] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

var printedAs = map[string]string{"print": "", "warn": "[warn] ", "report an error": "[error] "}

// predict returns the outcome that the events stand for, and false if one of them has no model.
func (w *world) predict() (outcome.Outcome, bool) {
	o := outcome.Outcome{End: outcome.Trapped}
	for _, e := range w.events {
		prefix, prints := printedAs[e.label]
		switch {
		case !w.holds(e.reach):
		case e.label == returning || e.label == exiting:
			o.End, o.Value = outcome.Returned, w.export(w.value(e.args[0]), e.heap, map[mir.Const]*outcome.Contents{})
		case !prints || len(e.args) == 0:
			return o, false
		case prefix == "":
			o.Output = fmt.Appendln(o.Output, w.value(e.args[0]).Text)
		default:
			o.Errors = fmt.Appendln(o.Errors, prefix+w.value(e.args[0]).Text)
		}
	}
	return o, true
}
