package prove

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Past these sizes a model is not made into an input.
const (
	maxInputItems = 1 << 12
	maxInputText  = 1 << 12
)

// unnamedBox is the name of a box whose name does not matter.
const unnamedBox = "Any"

// inputBuilder turns a model, in which strings and objects are numbers, into values.
type inputBuilder struct {
	*attempt
	*smt.Model
	terms   []*term.Term
	cells   map[mir.Const][]*term.Term // the loads from each object
	boxes   map[mir.Const]string
	made    map[mir.Const]*outcome.Contents
	allowed bool
}

// inputOf also reports whether the input is one that the facts allow.
func (a *attempt) inputOf(terms []*term.Term, model *smt.Model) (outcome.Input, bool) {
	b := inputBuilder{a, model, terms, map[mir.Const][]*term.Term{}, map[mir.Const]string{}, map[mir.Const]*outcome.Contents{}, true}
	b.findTexts()
	for _, t := range terms {
		switch {
		case t.Op == term.Load:
			b.cells[b.Values[t.Args[1]]] = append(b.cells[b.Values[t.Args[1]]], t)
		case t.Func == term.BoxName:
			b.boxes[b.Values[t.Args[0]]] = b.Texts[b.Values[t].Bits]
		}
	}
	input := outcome.Input{Entry: a.function.Name, Args: []outcome.Value{}}
	for i, param := range a.params {
		c, known := b.Values[param]
		if !known {
			c = some(param.Types, int64(i))
		}
		input.Args = append(input.Args, b.value(c, param.Sites))
	}
	for _, e := range a.events {
		if e.isAnswered && b.Values[a.Bool(e.reach)] == mir.Bool(true) {
			input.Answers = append(input.Answers, b.value(b.Values[e.result], e.result.Sites))
		}
		if e.label == readEnvironment && e.args[0].Op == term.Const && b.Values[e.result].Type == mir.TypeString {
			if input.Env == nil {
				input.Env = map[string]string{}
			}
			input.Env[e.args[0].Const.Text] = b.text(b.Values[e.result].Bits)
		}
	}
	return input, b.allowed
}

// some returns a value of one of the types, for a place that the model says nothing of.
func some(types mir.TypeSet, n int64) mir.Const {
	first, _ := types.Only()
	switch {
	case types.Has(mir.Ints) || types == 0:
		return mir.Int(n + 1)
	case types.Has(mir.Scalars):
		return mir.Const{Type: first}
	}
	return mir.Const{Type: first, Bits: 1<<62 + n}
}

// findTexts gives the model's strings the texts that the functions on them call for, where it can.
func (b *inputBuilder) findTexts() {
	lengths := map[int64]int64{}
	for _, t := range b.terms {
		if t.Func == term.ByteCount {
			lengths[b.Values[t.Args[0]].Bits] = b.Values[t].Bits
		}
	}
	for _, t := range b.terms {
		if t.Op == term.Apply && t.Types == mir.Strings && t.Func.Eval != nil && !t.Args[0].Types.Has(mir.Strings) {
			b.name(b.Values[t].Bits, t.Func.Eval([]mir.Const{b.Values[t.Args[0]]}).Text)
		}
	}
	for _, t := range b.terms {
		id := b.Values[t].Bits
		length, matters := lengths[id]
		switch {
		case b.Values[t].Type != mir.TypeString:
		case t.Op == term.Concat:
			var joined strings.Builder
			for _, part := range t.Args {
				joined.WriteString(b.text(b.Values[part].Bits))
			}
			b.name(id, joined.String()[:min(joined.Len(), maxInputText)])
		case matters && length >= 0 && length <= maxInputText:
			b.name(id, strings.Repeat(string(rune('a'+len(b.Texts)%26)), int(length)))
		}
	}
}

func (b *inputBuilder) name(id int64, text string) {
	_, named := b.Texts[id]
	if !named {
		b.Texts[id] = strings.ToValidUTF8(text, "")
	}
}

func (b *inputBuilder) text(id int64) string {
	b.name(id, "s"+strconv.Itoa(len(b.Texts)))
	return b.Texts[id]
}

func (b *inputBuilder) value(c mir.Const, sites term.Sites) outcome.Value {
	switch {
	case c.Type == mir.TypeString:
		return outcome.Value{Const: mir.String(b.text(c.Bits))}
	case !c.Type.Set().Has(mir.References):
		return outcome.Value{Const: c}
	}
	v := outcome.Value{Const: mir.Const{Type: c.Type}, Contents: b.made[c]}
	if c.Type == mir.TypeBox {
		if b.boxes[c] == "" {
			b.boxes[c] = b.someBox(sites)
		}
		v.Text = b.boxes[c]
		if v.Text == unnamedBox && b.facts.MayBeForeign(sites) && len(b.cells[c]) == 0 {
			return outcome.MadeUpBox(unnamedBox, c.Bits)
		}
	}
	if v.Contents == nil {
		v.Contents = &outcome.Contents{}
		b.made[c] = v.Contents
		b.fill(c, v.Contents, sites)
	}
	return v
}

// someBox names a box from these sites, which the model takes for none of those that it names.
func (b *inputBuilder) someBox(sites term.Sites) string {
	names, isOpen := b.facts.Boxes(sites)
	if isOpen {
		return unnamedBox
	}
	b.allowed = b.allowed && len(names) > 0
	return append(names, unnamedBox)[0]
}

// cellsOf returns what the model has in one region of an object, by key.
func (b *inputBuilder) cellsOf(object mir.Const, region term.Region) map[mir.Const]*term.Term {
	cells := map[mir.Const]*term.Term{}
	for _, load := range b.cells[object] {
		if load.Region() == region {
			cells[b.Values[load.Args[2]]] = load
		}
	}
	return cells
}

func (b *inputBuilder) content(load *term.Term) outcome.Value {
	c := b.Initial[load]
	types, sites := term.Allowed(b.facts, load.Region(), load.Args[1], load.Args[2])
	if !types.Has(c.Type.Set()) {
		c, b.allowed = some(types, int64(len(b.made))), b.allowed && types != 0
	}
	return b.value(c, sites)
}

func (b *inputBuilder) count(object mir.Const, region term.Region, otherwise int) int {
	load := b.cellsOf(object, region)[mir.Const{}]
	if load == nil {
		return otherwise
	}
	n := b.Initial[load].Bits
	if n < 0 || n > maxInputItems {
		return otherwise
	}
	return int(n)
}

func (b *inputBuilder) fill(object mir.Const, contents *outcome.Contents, sites term.Sites) {
	types, from := b.facts.Elements(sites)
	filler := func(i int) outcome.Value {
		b.allowed = b.allowed && types != 0
		return b.value(some(types, int64(i)), from)
	}
	if object.Type == mir.TypeArray {
		items := b.cellsOf(object, term.Items)
		for i := range b.count(object, term.Lengths, 0) {
			load := items[mir.Int(int64(i))]
			if load == nil {
				contents.Items = append(contents.Items, filler(i))
			} else {
				contents.Items = append(contents.Items, b.content(load))
			}
		}
		return
	}
	entries := map[string]outcome.Value{}
	for _, load := range b.cells[object] {
		key := b.Values[load.Args[2]]
		entry := b.cellsOf(object, term.Entries)[key]
		switch {
		case load.Region() == term.Fields:
			entries[b.text(key.Bits)] = b.content(load)
		case load.Region() != term.Present || b.Initial[load] != mir.Bool(true):
		case entry != nil:
			entries[b.text(key.Bits)] = b.content(entry)
		default:
			entries[b.text(key.Bits)] = filler(len(entries))
		}
	}
	for size := b.count(object, term.Sizes, 0); len(entries) < size; {
		entries["key"+strconv.Itoa(size-len(entries))+"_"+strconv.Itoa(len(entries))] = filler(len(entries))
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if object.Type == mir.TypeMap || entries[key].Type != mir.TypeNull {
			contents.Keys, contents.Items = append(contents.Keys, key), append(contents.Items, entries[key])
		}
	}
}
