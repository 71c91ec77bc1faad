package smt

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// A string is a number that stands for its text, and an object a number that stands for itself.
// A float is its bits, as solvers are unreliable with floats inside a datatype.
const prelude = `(set-logic ALL)
(define-sort W () (_ BitVec 64))
(declare-datatypes ((V 0)) (((null) (bool (of-bool Bool)) (int (of-int (_ BitVec 64))) (float (of-float (_ BitVec 64)))
 (string (of-string (_ BitVec 64))) (array (of-array (_ BitVec 64))) (map (of-map (_ BitVec 64))) (box (of-box (_ BitVec 64))))))
(define-sort M () (Array V (Array V V)))
`

// Precision says which functions a solver is told the meaning of. With fewer it answers sooner,
// and "unsatisfiable" is just as true, but a model is less likely to be real.
type Precision uint8

// The precisions.
const (
	Linear     Precision = iota // all but floats, and multiplying or dividing by a variable
	AllInts                     // all but floats
	WithFloats                  // all
)

// Script is a question in SMT-LIB: whether some conditions can hold together.
type Script struct {
	// Loose is set if a higher precision would say more.
	Loose bool
	// Terms lists the terms in it, each after its parts.
	Terms []*term.Term

	b         *term.Builder
	precision Precision
	text      strings.Builder
	terms     map[*term.Term]bool
	conds     map[term.Cond]bool
	funcs     map[string]bool
	strings   map[string]int64
}

// NewScript starts a question about the terms of a builder.
func NewScript(b *term.Builder, precision Precision) *Script {
	return &Script{
		b: b, precision: precision,
		terms: map[*term.Term]bool{}, conds: map[term.Cond]bool{}, funcs: map[string]bool{}, strings: map[string]int64{"": 0},
	}
}

// Size is the length of the text so far.
func (s *Script) Size() int { return s.text.Len() }

// Assert adds a condition.
func (s *Script) Assert(c term.Cond) { s.assert(s.cond(c)) }

// Mention makes terms part of the model.
func (s *Script) Mention(terms ...*term.Term) {
	for _, t := range terms {
		s.term(t)
	}
}

func (s *Script) assert(formula string) { s.text.WriteString("(assert " + formula + ")\n") }

func (s *Script) declare(name, sort string) {
	s.text.WriteString("(declare-const " + name + " " + sort + ")\n")
}

func call(f string, args ...string) string { return "(" + f + " " + strings.Join(args, " ") + ")" }

func word(n int64) string { return fmt.Sprintf("#x%016x", uint64(n)) }

func (s *Script) cond(c term.Cond) string {
	switch {
	case c == term.True:
		return "true"
	case c == term.False:
		return "false"
	case c > c.Not():
		return call("not", s.cond(c.Not()))
	}
	name := fmt.Sprint("c", int32(c))
	if !s.conds[c] {
		s.conds[c] = true
		atom, yes, no := s.b.Split(c)
		formula := call("ite", s.term(atom), s.cond(yes), s.cond(no))
		s.declare(name, "Bool")
		s.assert(call("=", name, formula))
	}
	return name
}

func isAtom(t *term.Term) bool {
	return t.Op == term.HasType || t.Op == term.Less || t.Op == term.Same || t.Op == term.Named
}

// sortOf gives a term of one type the sort of that type's contents.
func sortOf(t *term.Term) string {
	_, single := t.Types.Only()
	switch {
	case isAtom(t) || t.Types == mir.Bools:
		return "Bool"
	case t.Types == 0:
		return "M"
	case single && t.Types != mir.Nulls:
		return "W"
	}
	return "V"
}

// value returns a term as a V.
func (s *Script) value(t *term.Term) string {
	only, _ := t.Types.Only()
	if sortOf(t) == "V" || sortOf(t) == "M" {
		return s.term(t)
	}
	return call(only.String(), s.term(t))
}

func (s *Script) term(t *term.Term) string {
	name := fmt.Sprint("t", t.ID)
	if s.terms[t] {
		return name
	}
	s.terms[t] = true
	meaning := s.meaning(t)
	s.declare(name, sortOf(t))
	if meaning != "" {
		s.assert(call("=", name, meaning))
	}
	s.constrain(t, name, meaning == "")
	s.Terms = append(s.Terms, t)
	return name
}

// constrain says what holds of a term whatever it stands for.
func (s *Script) constrain(t *term.Term, name string, isFree bool) {
	bounds := s.b.Bounds(t)
	switch {
	case t.Types == mir.Ints && bounds != term.AnyInt && (isFree || t.Op == term.Apply):
		s.assert(call("and", call("bvsle", word(bounds.Min), name), call("bvsle", name, word(bounds.Max))))
	case t.Op == term.Var && sortOf(t) == "V":
		s.assert(hasType(name, t.Types))
	}
	s.constrainText(t, name)
}

func hasType(value string, types mir.TypeSet) string {
	tests := []string{"false"}
	for t := range types.Each() {
		tests = append(tests, call("(_ is "+t.String()+")", value))
	}
	return call("or", tests...)
}

// meaning is empty for a term that can be anything.
func (s *Script) meaning(t *term.Term) string {
	switch t.Op {
	case term.Var, term.Memory:
		return ""
	case term.Const:
		return s.constant(t.Const)
	case term.Fresh:
		return word(-int64(t.ID))
	case term.Cases:
		return s.cases(t)
	case term.Narrow:
		return s.narrow(t)
	case term.Sum:
		parts := []string{word(t.Const.Bits)}
		for i, arg := range t.Args {
			parts = append(parts, call("bvmul", word(t.Factors[i]), s.term(arg)))
		}
		return call("bvadd", parts...)
	case term.Concat:
		return s.apply(fmt.Sprint("join", len(t.Args)), t)
	case term.Apply:
		return s.function(t)
	case term.Load:
		return s.cell(t.Args[0], t)
	case term.Store:
		memory, object := s.term(t.Args[0]), s.value(t.Args[1])
		return call("store", memory, object, call("store", call("select", memory, object), s.value(t.Args[2]), s.value(t.Args[3])))
	case term.HasType:
		return hasType(s.value(t.Args[0]), t.Const.Type.Set())
	case term.Less:
		return call("bvslt", s.term(t.Args[0]), s.term(t.Args[1]))
	case term.Same:
		return call("=", s.term(t.Args[0]), s.term(t.Args[1]))
	case term.Named:
		return s.cond(t.Guards[0])
	}
	return ""
}

// cell is what a memory holds at the place that a Load reads.
func (s *Script) cell(memory, load *term.Term) string {
	return call("select", call("select", s.term(memory), s.value(load.Args[1])), s.value(load.Args[2]))
}

func (s *Script) constant(c mir.Const) string {
	switch c.Type {
	case mir.TypeNull, mir.TypeBool:
		return c.String()
	case mir.TypeString:
		id, known := s.strings[c.Text]
		if !known {
			id = int64(len(s.strings))
			s.strings[c.Text] = id
		}
		return word(id)
	default:
		return word(c.Bits)
	}
}

func (s *Script) cases(t *term.Term) string {
	part := s.term
	if sortOf(t) == "V" {
		part = s.value
	}
	result := part(t.Args[0])
	for i := 1; i < len(t.Args); i++ {
		result = call("ite", s.cond(t.Guards[i]), part(t.Args[i]), result)
	}
	return result
}

func (s *Script) narrow(t *term.Term) string {
	value := s.value(t.Args[0])
	first, _ := t.Types.Only()
	if sortOf(t) != "V" {
		return call("of-"+first.String(), value)
	}
	fallback := "null"
	if first != mir.TypeNull {
		fallback = call(first.String(), call("of-"+first.String(), value))
	}
	return call("ite", hasType(value, t.Types), value, fallback)
}

func (s *Script) uninterpreted(name, gives string, takes []string, args ...string) string {
	name = "f-" + name
	if !s.funcs[name] {
		s.funcs[name] = true
		s.text.WriteString(call("declare-fun", name, "("+strings.Join(takes, " ")+")", gives) + "\n")
	}
	return call(name, args...)
}

func (s *Script) apply(name string, t *term.Term) string {
	var sorts, args []string
	for _, arg := range t.Args {
		sorts, args = append(sorts, sortOf(arg)), append(args, s.term(arg))
	}
	return s.uninterpreted(name, sortOf(t), sorts, args...)
}

func needs(t *term.Term) Precision {
	hard := t.Func == term.Product || t.Func == term.ProductWraps || t.Func == term.Quotient || t.Func == term.Remainder
	switch {
	case (t.Types | t.Args[len(t.Args)-1].Types).Has(mir.Floats):
		return WithFloats
	case hard && t.Args[1].Op != term.Const:
		return AllInts
	}
	return Linear
}

const (
	toFloat = "(_ to_fp 11 53)"
	nanBits = "#x7ff8000000000001"
)

func (s *Script) function(t *term.Term) string {
	tooHard := t.Func.SMT != "" && needs(t) > s.precision
	s.Loose = s.Loose || tooHard
	if t.Func.SMT == "" || tooHard {
		return s.apply(t.Func.Name, t)
	}
	var bindings []string
	for i, arg := range t.Args {
		operand := s.term(arg)
		if arg.Types == mir.Floats {
			operand = call(toFloat, operand)
		}
		bindings = append(bindings, call([]string{"x", "y"}[i], operand))
	}
	result := call("let", "("+strings.Join(bindings, " ")+")", t.Func.SMT)
	if t.Types != mir.Floats {
		return result
	}
	bits := fmt.Sprint("bits", t.ID)
	s.declare(bits, "W")
	s.assert(call("=", call(toFloat, bits), result))
	s.assert(call("=>", call("fp.isNaN", call(toFloat, bits)), call("=", bits, nanBits)))
	return bits
}
