package trial

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// node is one value of one function.
type node struct {
	f *mir.Function
	v mir.Value
}

// want is what the code does with a value, and so what the value had better be.
type want struct {
	// types has an entry for each use that speaks for a type. possible leaves out those that lack a method which is called.
	types    []mir.Type
	possible mir.TypeSet
	// boxes and fields are the names that it should have if it is a box.
	boxes, fields []string
	// constants are what it is compared or combined with, searched for, or indexed by.
	constants []mir.Const
	// elements are the values that are read out of it.
	elements []node
	element  *want
}

// usage indexes a module by how it uses its values.
type usage struct {
	symbols *mir.Symbols
	// readers holds the values read from each field, and owners the boxes that declare it.
	readers  map[string][]node
	owners   map[string][]string
	declared map[string][]mir.Field
	// servers holds the functions behind each method, and boxes the boxes that have it.
	servers map[string][]*mir.Function
	boxes   map[string][]string

	functions map[*mir.Function]*functionUsage
	ofValue   map[node]*want
	ofField   map[string]*want
}

type functionUsage struct {
	defs  []*mir.Instr
	users [][]*mir.Instr
}

func newUsage(m *mir.Module) *usage {
	u := &usage{
		symbols: mir.NewSymbols(m), readers: map[string][]node{}, owners: map[string][]string{}, declared: map[string][]mir.Field{},
		servers: map[string][]*mir.Function{}, boxes: map[string][]string{},
		functions: map[*mir.Function]*functionUsage{}, ofValue: map[node]*want{}, ofField: map[string]*want{},
	}
	for _, box := range m.Boxes {
		u.declared[box.Name] = box.Fields
		for _, field := range box.Fields {
			u.owners[field.Name] = append(u.owners[field.Name], box.Name)
		}
	}
	for _, f := range m.Functions {
		for box, method := range mir.AsMethod(f.Name) {
			u.servers[method.Name], u.boxes[method.Name] = append(u.servers[method.Name], f), append(u.boxes[method.Name], box)
		}
		for _, in := range f.Instrs() {
			switch in.Op {
			case mir.OpFieldGet:
				u.readers[in.Name] = append(u.readers[in.Name], node{f, in.Dst})
			case mir.OpVariantProject:
				u.readers[mir.VariantPayloadField] = append(u.readers[mir.VariantPayloadField], node{f, in.Dst})
			case mir.OpVariantTag:
				u.readers[mir.VariantTagField] = append(u.readers[mir.VariantTagField], node{f, in.Dst})
			default:
			}
		}
	}
	return u
}

func (u *usage) in(f *mir.Function) *functionUsage {
	if u.functions[f] == nil {
		index := &functionUsage{make([]*mir.Instr, f.NumValues()), make([][]*mir.Instr, f.NumValues())}
		for _, in := range f.Instrs() {
			index.defs[in.Dst] = in
			for _, arg := range in.Reads() {
				index.users[arg] = append(index.users[arg], in)
			}
		}
		u.functions[f] = index
	}
	return u.functions[f]
}

// constantsAmong lists the constants that an instruction reads, directly or through a few copies.
func (u *usage) constantsAmong(f *mir.Function, in *mir.Instr) []mir.Const {
	const mostCopies = 8
	var constants []mir.Const
	for _, arg := range in.Args {
		def := u.in(f).defs[arg]
		for copies := 0; copies < mostCopies && def != nil && def.Op == mir.OpCopy; copies++ {
			def = u.in(f).defs[def.Args[0]]
		}
		if def != nil && def.Op == mir.OpConst {
			constants = append(constants, def.Const)
		}
	}
	return constants
}

func (u *usage) value(n node) *want {
	if u.ofValue[n] == nil {
		u.ofValue[n] = u.follow(n)
	}
	return u.ofValue[n]
}

func (u *usage) field(name string) *want {
	if u.ofField[name] == nil {
		u.ofField[name] = u.follow(u.readers[name]...)
	}
	return u.ofField[name]
}

func (u *usage) elementOf(w *want) *want {
	if w.element == nil {
		w.element = u.follow(w.elements...)
	}
	return w.element
}

// follow goes along with some values, through copies, calls and fields, and notes each use.
func (u *usage) follow(starts ...node) *want {
	const mostUses = 400
	w, seen, uses := &want{possible: mir.AnyType}, map[node]bool{}, 0
	for pending := slices.Clone(starts[:min(len(starts), mostUses)]); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if seen[n] || n.v == mir.NoValue {
			continue
		}
		seen[n] = true
		for _, in := range u.in(n.f).users[n.v] {
			uses++
			if uses > mostUses {
				return w
			}
			onward := u.note(w, n, in)
			pending = append(pending, onward[:min(len(onward), mostUses)]...)
		}
	}
	return w
}

// note adds one use to a want, and returns the values that the use passes it on to.
func (u *usage) note(w *want, n node, in *mir.Instr) []node {
	position, result := slices.Index(in.Args, n.v), []node{{n.f, in.Dst}}
	switch in.Op {
	case mir.OpCopy, mir.OpPhi, mir.OpWeakLoad:
		return result
	case mir.OpBranch, mir.OpSelect:
		if position > 0 {
			return result
		}
		w.types = append(w.types, mir.TypeBool)
	case mir.OpBinop, mir.OpCompare, mir.OpChecked, mir.OpCheckedCompare, mir.OpUnop, mir.OpStaticLoad:
		w.noteOperator(in, u.constantsAmong(n.f, in))
	case mir.OpFieldGet, mir.OpFieldSet:
		if position > 0 {
			return u.readers[in.Name]
		}
		w.noteBox(u.owners[in.Name], in.Name)
	case mir.OpVariantTag, mir.OpVariantProject:
		w.noteBox([]string{mir.VariantBox(in.Name)}, mir.VariantTagField, mir.VariantPayloadField)
	case mir.OpTypeCheck, mir.OpTypeCast:
		w.types = slices.AppendSeq(w.types, mir.Target(in.Name).Each())
		if mir.Target(in.Name) == mir.Boxes {
			w.noteBox([]string{in.Name})
		}
		if in.Op == mir.OpTypeCast {
			return result
		}
	case mir.OpWeakNew:
		w.noteBox(nil)
	case mir.OpMethod:
		return u.noteMethod(w, n.f, in, position)
	case mir.OpCall:
		return u.noteCall(w, n.f, in, position)
	default:
	}
	return nil
}

func (w *want) noteBox(names []string, fields ...string) {
	w.types, w.boxes = append(w.types, mir.TypeBox), append(w.boxes, names[:min(len(names), mostServers)]...)
	for _, field := range fields {
		if !slices.Contains(w.fields, field) {
			w.fields = append(w.fields, field)
		}
	}
}

func (w *want) noteOperator(in *mir.Instr, constants []mir.Const) {
	w.constants = append(w.constants, constants...)
	switch {
	case in.Operator == mir.Not:
		w.types = append(w.types, mir.TypeBool)
	case len(constants) > 0 && constants[0].Type == mir.TypeNull:
	case len(constants) > 0:
		w.types = append(w.types, constants[0].Type)
	case in.Operator == mir.Add:
		w.types = append(w.types, mir.TypeInt, mir.TypeString)
	case !in.Operator.IsEquality():
		w.types = append(w.types, mir.TypeInt)
	}
}

// mostServers bounds the boxes and functions that one use speaks for.
const mostServers = 4

func (u *usage) noteMethod(w *want, f *mir.Function, in *mir.Instr, position int) []node {
	var onward []node
	for _, server := range u.servers[in.Name][:min(len(u.servers[in.Name]), mostServers)] {
		at := position - (len(in.Args) - len(server.Params))
		if at >= 0 && at < len(server.Params) {
			onward = append(onward, node{server, server.Params[at]})
		}
	}
	var builtIn mir.TypeSet
	for t := range (mir.Collections | mir.Strings).Each() {
		if mir.Methods(t, in.Name) != nil {
			builtIn |= t.Set()
		}
	}
	switch {
	case position > 0 && builtIn != 0:
		w.types = append(w.types, mir.TypeInt, mir.TypeInt, mir.TypeString)
	case position > 0 || mir.Methods(mir.TypeInt, in.Name) != nil: // every value has toString
	default:
		w.types = slices.AppendSeq(w.types, builtIn.Each())
		w.possible &= builtIn | mir.Boxes
		w.constants = append(w.constants, u.constantsAmong(f, in)...)
		w.elements = append(w.elements, elementsGiven(f, in)...)
		if builtIn == 0 || u.boxes[in.Name] != nil {
			w.noteBox(u.boxes[in.Name])
		}
	}
	return onward
}

func elementsGiven(f *mir.Function, in *mir.Instr) []node {
	rows := slices.Concat(mir.Methods(mir.TypeArray, in.Name), mir.Methods(mir.TypeMap, in.Name))
	if slices.ContainsFunc(rows, func(row *mir.Builtin) bool { return row.Moves == mir.GivesElement }) {
		return []node{{f, in.Dst}}
	}
	return nil
}

func (u *usage) noteCall(w *want, f *mir.Function, in *mir.Instr, position int) []node {
	callee := u.symbols.Callee(in)
	switch row := callee.Extern; {
	case callee.Function != nil && position < len(callee.Function.Params):
		return []node{{callee.Function, callee.Function.Params[position]}}
	case row != nil && row.Helper != nil && position == 0:
		w.types, w.elements = append(w.types, row.Access.Receiver()), append(w.elements, node{f, in.Dst})
	case row != nil && position < len(row.Params) && row.Params[position] != mir.AnyType:
		w.types = slices.AppendSeq(w.types, row.Params[position].Each())
	}
	return nil
}
