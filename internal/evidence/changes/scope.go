package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/prepcheck/prepcheck/mir"
)

// name stands for a value or a step. Equal names are equal things, on either side; 0 is none.
type name int32

// names hands out a name for each text, and for each pair of names.
type names struct {
	texts map[string]name
	pairs map[[2]name]name
}

func newNames() *names { return &names{map[string]name{}, map[[2]name]name{}} }

func (n *names) next() name { return name(len(n.texts) + len(n.pairs) + 1) }

func (n *names) of(text string, parts ...name) name {
	if n.texts[text] == 0 {
		n.texts[text] = n.next()
	}
	return n.join(n.texts[text], parts...)
}

func (n *names) join(whole name, parts ...name) name {
	for _, part := range parts {
		pair := [2]name{whole, part}
		if n.pairs[pair] == 0 {
			n.pairs[pair] = n.next()
		}
		whole = n.pairs[pair]
	}
	return whole
}

func (n *names) number(i int64) name { return n.of("#" + strconv.FormatInt(i, 10)) }

// scope holds what the rest of a module adds to the meaning of an instruction.
type scope struct {
	*names
	symbols *mir.Symbols
	// methods stands for the functions that may answer each method, fields for the types declared
	// for each field, and all for every function.
	methods, fields map[string]name
	all             name
	// With weak references, a value keeps its object alive even if nothing reads it.
	hasWeak bool
}

func newScope(m *mir.Module, n *names) *scope {
	s := &scope{names: n, symbols: mir.NewSymbols(m), methods: map[string]name{}, fields: map[string]name{}, hasWeak: m.HasOp(mir.OpWeakNew)}
	byName := func(a, b *mir.Function) int { return cmp.Compare(a.Name, b.Name) }
	for _, f := range slices.SortedFunc(slices.Values(m.Functions), byName) {
		signature := n.of(f.Name, n.number(int64(len(f.Params))))
		s.all = n.join(s.all, signature)
		for _, served := range s.symbols.Serves(f) {
			s.methods[served.Name] = n.join(s.methods[served.Name], signature)
		}
	}
	for _, box := range m.Boxes {
		for _, field := range box.Fields {
			_, checked := s.symbols.FieldRange(box.Name, field.Name)
			if checked {
				s.fields[field.Name] = n.join(s.fields[field.Name], n.of(box.Name), n.of(field.Type))
			}
		}
	}
	return s
}

func (s *scope) constant(c mir.Const) name {
	return s.of("const", s.number(int64(c.Type)), s.number(c.Bits), s.of(c.Text))
}

// operation names what an instruction does, without its operands.
func (s *scope) operation(f *mir.Function, in *mir.Instr) name {
	plain := s.of("op", s.number(int64(in.Op)), s.number(int64(in.Operator)), s.of(in.Name))
	switch in.Op {
	case mir.OpCall:
		return s.callee(in, plain)
	case mir.OpMethod:
		return s.join(plain, s.methods[in.Name])
	case mir.OpCallValue:
		return s.join(plain, s.all)
	case mir.OpFieldSet:
		return s.join(plain, s.fields[in.Name])
	case mir.OpNewBox:
		t, supported := s.symbols.Makes(in.Name)
		return s.of(fmt.Sprint(t, supported, s.symbols.IsConsole(in.Name)), plain)
	case mir.OpStaticLoad:
		return s.of(fmt.Sprint(s.symbols.Table(in.Name)), plain)
	case mir.OpVariantMake, mir.OpVariantProject:
		return s.join(plain, s.constant(in.Const))
	case mir.OpUnsupported:
		return s.of(f.InstrText(in), plain)
	default:
		return plain
	}
}

func (s *scope) callee(in *mir.Instr, unknown name) name {
	callee := s.symbols.Callee(in)
	switch {
	case callee.Extern != nil:
		return s.of("extern", s.of(callee.Extern.Name()))
	case callee.Function == nil:
		return unknown
	}
	called := s.of("function", s.of(callee.Function.Name), s.number(int64(len(callee.Function.Params))))
	method, overridable := callee.Function.Overridable()
	if overridable {
		return s.join(called, s.methods[method.Name])
	}
	return called
}

// neverReturns holds for exit and panic.
func (s *scope) neverReturns(in *mir.Instr) bool {
	if in.Op != mir.OpCall {
		return false
	}
	row := s.symbols.Callee(in).Extern
	return row != nil && row.Gives == 0 && row.Moves == mir.NoMoves
}

// Callable returns the names of the functions that some run of the entry might call.
func Callable(m *mir.Module, entry *mir.Function) map[string]bool {
	symbols, byMethod := mir.NewSymbols(m), map[string][]*mir.Function{}
	for _, f := range m.Functions {
		for _, served := range symbols.Serves(f) {
			byMethod[served.Name] = append(byMethod[served.Name], f)
		}
	}
	callable, unlisted := map[string]bool{}, m.Functions
	for pending := append(Callbacks(m), entry); len(pending) > 0; pending = pending[1:] {
		if callable[pending[0].Name] {
			continue
		}
		callable[pending[0].Name] = true
		for _, in := range pending[0].Instrs() {
			method := ""
			switch {
			case in.Op == mir.OpMethod:
				method = in.Name
			case in.Op == mir.OpCallValue || in.Op == mir.OpUnsupported:
				pending, unlisted = append(pending, unlisted...), nil
			case in.Op == mir.OpCall && symbols.Callee(in).Function != nil:
				callee := symbols.Callee(in).Function
				signature, _ := callee.Overridable()
				pending, method = append(pending, callee), signature.Name
			}
			pending = append(pending, byMethod[method]...)
			delete(byMethod, method)
		}
	}
	return callable
}
