package prove

import (
	"fmt"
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
