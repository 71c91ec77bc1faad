package prove

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// operation is one instruction on the parameters %1 to %n, and the types that suit each.
type operation struct {
	text  string
	likes []mir.TypeSet
}

func argumentList(from, to int) string {
	var names []string
	for i := from; i <= to; i++ {
		names = append(names, fmt.Sprint("%", i))
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// operations lists every op, operator, method and extern of the tables.
func operations() []operation {
	var all []operation
	add := func(text string, likes ...mir.TypeSet) { all = append(all, operation{text, likes}) }
	for operator := mir.Add; operator.Op() != mir.OpUnsupported; operator++ {
		if operator.Op() == mir.OpUnop {
			add(operator.String()+" %1", operator.Takes())
		} else {
			add("%1 "+operator.String()+" %2", operator.Takes(), operator.Takes())
		}
	}
	for _, exact := range []string{"i8", "u8", "u32", "i64", "u64"} {
		for _, operator := range []string{"+", "-", "*", ">>"} {
			add("checked %1 "+operator+" %2, "+exact, mir.Ints, mir.Ints)
		}
		for _, operator := range []string{"==", "<"} {
			add("checked_compare %1 "+operator+" %2, "+exact, mir.Ints, mir.Ints)
		}
	}
	for _, name := range []string{"Integer", "Float", "Bool", "String", "Null", "Array", "MapBox", "WeakRef", "Unknown", "Point"} {
		add("check %1, "+name, mir.Boxes)
		add("cast %1, "+name, mir.Boxes)
	}
	for _, name := range []string{"ArrayBox", "MapBox", "StringBox", "IntegerBox", "BoolBox", "NullBox", "Point", "ConsoleBox"} {
		add("new "+name+"(%1)", mir.Scalars)
	}
	for _, text := range []string{
		"copy %1", "select %1, %2, %3", "field_get %1, x", "const null\nfield_set %1, %2, x", "const null\nfield_set %1, %2, small",
		"variant_make %1, Option, Some, 1", "variant_tag %1, Option", "variant_project %1, Option, Some, 1", "weak_load %1",
		"const 1\nbranch %1, b1, b2\nb1:\nret\nb2:", "const 1\nrelease_strong %1\ndebug %1, here",
	} {
		add(text, term.Values, mir.Ints, mir.Ints)
	}
	add("static_data_load %1, T", mir.Ints)
	add("call %1(%2)", mir.Strings, mir.Ints)
	for t := range term.Values.Each() {
		for _, row := range mir.AllMethods(t) {
			for argc := range len(row.Params) + 2 {
				likes := append([]mir.TypeSet{t.Set()}, slices.Repeat([]mir.TypeSet{mir.Ints | mir.Strings}, argc)...)
				add("%1."+row.Names[argc%len(row.Names)]+argumentList(2, argc+1), likes...)
			}
		}
	}
	for _, row := range mir.Externs {
		likes := append(slices.Clone(row.Params), mir.Scalars)
		for i := range likes {
			if likes[i] == mir.AnyType {
				likes[i] = []mir.TypeSet{mir.Collections, mir.Ints | mir.Strings}[min(i, 1)]
			}
		}
		for argc := max(len(row.Params)-1, 0); argc <= len(likes); argc++ {
			add("extern "+row.Names[argc%len(row.Names)]+argumentList(1, argc), likes[:argc]...)
		}
	}
	return all
}

var someScalars = []mir.Const{
	{}, mir.Bool(true), mir.Bool(false), mir.Int(0), mir.Int(1), mir.Int(2), mir.Int(3), mir.Int(-1), mir.Int(64), mir.Int(127), mir.Int(255),
	mir.Int(math.MaxUint32), mir.Int(math.MaxInt64), mir.Int(math.MinInt64),
	mir.Float(0), mir.Float(math.Copysign(0, -1)), mir.Float(1), mir.Float(-2.5), mir.Float(0x1p63), mir.Float(math.NaN()), mir.Float(math.Inf(-1)),
	mir.Float(1<<50 + 0.25), mir.String(""), mir.String("1"), mir.String(" 2 "), mir.String("héllo"), mir.String("l"), mir.String("x"), mir.String("print"),
}

func randomValue(r *rand.Rand, types mir.TypeSet, earlier []outcome.Value) outcome.Value {
	for {
		v := outcome.Value{Const: someScalars[r.IntN(len(someScalars))]}
		item := func() outcome.Value { return randomValue(r, mir.Scalars&^mir.Nulls, nil) }
		switch choice := r.IntN(12); {
		case choice == 0 && len(earlier) > 0:
			return earlier[r.IntN(len(earlier))]
		case choice == 1:
			v = outcome.Value{Const: mir.Const{Type: mir.TypeArray}, Contents: &outcome.Contents{}}
			for range r.IntN(4) {
				v.Contents.Items = append(v.Contents.Items, item())
			}
		case choice == 2:
			v = outcome.Value{Const: mir.Const{Type: mir.TypeMap}, Contents: &outcome.Contents{Keys: []string{"1", "void", "x"}}}
			v.Contents.Items = []outcome.Value{item(), item(), item()}
		case choice == 3:
			name := []string{"Point", "Other", mir.ConsoleBox, mir.VariantBox("Option")}[r.IntN(4)]
			v = outcome.Value{Const: mir.Const{Type: mir.TypeBox, Text: name}, Contents: &outcome.Contents{Keys: []string{mir.VariantPayloadField, mir.VariantTagField, "x"}}}
			v.Contents.Items = []outcome.Value{item(), {Const: mir.Int(r.Int64N(2))}, item()}
		}
		if types.Has(v.Type.Set()) {
			return v
		}
	}
}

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

// program returns the operation's result and all of its operands, so that its effects show.
func (o operation) program() *mir.Module {
	text := "box Point(x, small: u8)\ntable T: u16(8, 16, 32)\nfunc f" + argumentList(1, len(o.likes)) + " {\nb0:\n%10 = " + o.text + "\n%11 = new ArrayBox()\n%11.push(%10)\n"
	for i := range o.likes {
		text += fmt.Sprintf("%%11.push(%%%d)\n", i+1)
	}
	return mir.MustParseText(text + "ret %11\n}\n")
}

func TestTermsAgreeWithTheInterpreter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	compared, ops := 0, map[mir.Op]bool{}
	for _, o := range operations() {
		m := o.program()
		for _, in := range m.Functions[0].Instrs() {
			ops[in.Op] = true
		}
		for _, variant := range []struct {
			coarse bool
			waive  interp.Differences
		}{{false, 0}, {true, 0}, {false, interp.Differences(r.IntN(int(interp.AllDifferences) + 1))}} {
			p := New(m, m, Options{})
			p.before.waived = variant.waive
			a := p.newAttempt(t.Context(), plan{coarse: variant.coarse}, p.factsFor(m.Functions[0]), m.Functions[0], m.Functions[0])
			a.Builder.Steps = math.MaxInt64
			p.hasWeak = false // no argument is a weak reference
			a.lead(m.Functions[0])
			for range 100 {
				compared += count(agreesOnce(t, r, a, o, variant.waive))
			}
		}
	}
	t.Logf("%d operations, %d runs", len(operations()), compared)
	for op := range mir.NumOps {
		// The pairs in testdata have these, which are events or control flow.
		if !ops[op] && !slices.Contains([]mir.Op{mir.OpPhi, mir.OpJump, mir.OpWeakNew, mir.OpUnsupported}, op) {
			t.Errorf("%s is not tested", op)
		}
	}
}

func agreesOnce(t *testing.T, r *rand.Rand, a *attempt, o operation, waive interp.Differences) (compared bool) {
	w, args := &world{attempt: a, values: map[*term.Term]mir.Const{}}, []outcome.Value{}
	for i, likes := range o.likes {
		if r.IntN(4) == 0 {
			likes = term.Values
		}
		args = append(args, randomValue(r, likes, args))
		w.values[a.params[i]] = w.adopt(args[i])
	}
	want, _ := interp.Run(t.Context(), a.before.Module, interp.Options{Setup: outcome.Setup{Args: args}, Waive: waive})
	got, modelled := w.predict()
	switch {
	case !modelled:
	case !want.Conclusive():
		t.Fatalf("%s on %v %s, but is no event", o.text, args, want.Ending())
	case !outcome.Equivalent(&want, &got):
		t.Fatalf("%s on %v, waiving %v, differs %s", o.text, args, waive.Names(), outcome.FirstDifference(&want, &got))
	}
	for value, c := range w.values {
		if c.Type == mir.TypeInt && value.Types == mir.Ints && (c.Bits < value.Range.Min || c.Bits > value.Range.Max) {
			t.Fatalf("%s on %v gives %d, outside %v", o.text, args, c.Bits, value.Range)
		}
	}
	return modelled
}

// The solver must find no other value for a function than the one that it is folded to.
func TestSolverAgreesWithTheFunctions(t *testing.T) {
	solver, err := smt.New([]string{"z3"})
	if err != nil {
		t.Skip(err)
	}
	defer solver.Close()
	r := rand.New(rand.NewPCG(2, 2))
	for _, o := range operations() {
		if !strings.HasPrefix(o.text, "%1 ") && !strings.HasPrefix(o.text, "neg") && !strings.HasSuffix(o.text, "i64") {
			continue
		}
		m := o.program()
		p := New(m, m, Options{})
		a := p.newAttempt(t.Context(), plan{}, nil, m.Functions[0], m.Functions[0])
		a.Builder.Steps = math.MaxInt64
		a.lead(m.Functions[0])
		for range 3 {
			w, script := &world{attempt: a, values: map[*term.Term]mir.Const{}}, smt.NewScript(a.Builder, smt.WithFloats)
			for _, param := range a.params {
				w.values[param] = randomValue(r, mir.Numbers, nil).Const
				script.Assert(a.Identical(param, a.Constant(w.values[param])))
			}
			for _, e := range a.events {
				script.Mention(a.Bool(e.reach), e.heap[term.Items])
			}
			wrong := term.False
			for _, part := range script.Terms {
				if part.Op == term.Apply && part.Func.SMT != "" && !slices.ContainsFunc(part.Args, func(arg *term.Term) bool { return !w.isExact(arg) }) {
					wrong = a.Or(wrong, a.Same(part, a.Constant(w.value(part))).Not())
				}
			}
			script.Assert(wrong)
			answer, err := solver.Check(t.Context(), script, DefaultResources)
			if err != nil || answer == smt.Satisfiable {
				t.Fatalf("%s on %v: %v, %v", o.text, w.values[a.params[0]], answer, err)
			}
		}
	}
}

// isExact reports whether a term is a parameter's own value, so that the solver is told all of it.
func (w *world) isExact(t *term.Term) bool {
	return t.Op == term.Const || t.Op == term.Narrow && t.Args[0].Op == term.Var && t.Types.Has(w.value(t.Args[0]).Type.Set())
}
