package mir

import (
	"slices"
	"strings"
)

// Symbols says what the names in a module's instructions stand for, by Hakorune's
// rules. It describes the module as it was when it was made.
type Symbols struct {
	functions map[string]*Function
	// userBoxes holds the boxes that are declared, or have a function.
	userBoxes map[string]bool
	declared  Declarations
	ranges    map[boxField]IntType
	tables    map[string]*Table
}

type boxField struct{ box, field string }

// NewSymbols indexes a module.
func NewSymbols(m *Module) *Symbols {
	s := &Symbols{functions: make(map[string]*Function, len(m.Functions)), userBoxes: map[string]bool{}, declared: m.Declarations}
	for _, f := range m.Functions {
		s.functions[f.Name] = f
		box, _, isMethod := strings.Cut(f.Name, ".")
		_, builtIn := builtinBoxes[box]
		if isMethod && !builtIn {
			s.userBoxes[box] = true
		}
	}
	s.indexDeclarations()
	return s
}

func (s *Symbols) indexDeclarations() {
	s.ranges, s.tables = map[boxField]IntType{}, map[string]*Table{}
	for _, box := range s.declared.Boxes {
		s.userBoxes[box.Name] = true
		for _, field := range box.Fields {
			t, exact := IntTypeNamed(field.Type)
			holdsEveryInt := t.Signed && t.Bits == 64 // and then Hakorune checks nothing
			if exact && !holdsEveryInt {
				s.ranges[boxField{box.Name, field.Name}] = t
			}
		}
	}
	for i, table := range slices.Backward(s.declared.Tables) { // the first of a name wins
		s.tables[table.Name] = &s.declared.Tables[i]
	}
}

// Callee is what a called name stands for. If both fields are nil, it is unsupported.
type Callee struct {
	Function *Function
	Extern   *Builtin
}

// Callee resolves the name in an OpCall.
func (s *Symbols) Callee(call *Instr) Callee {
	if call.Extern {
		row := ExternNamed(call.Name)
		if row != nil {
			return Callee{Extern: row}
		}
	}
	return s.Global(call.Name, len(call.Args))
}

// Global resolves a name that is not marked as an extern's, such as that in an OpCallValue.
func (s *Symbols) Global(name string, argc int) Callee {
	f := s.firstOf(canonicalName(name, argc), name)
	if f != nil {
		return Callee{Function: f}
	}
	return Callee{Extern: ExternNamed(name)}
}

func (s *Symbols) firstOf(names ...string) *Function {
	for _, name := range names {
		f := s.functions[name]
		if f != nil {
			return f
		}
	}
	return nil
}

// Method returns the function that a user box has for a method, or nil. One
// with a parameter for each argument and no more is static, and gets no receiver.
func (s *Symbols) Method(box string, method Signature) (f *Function, getsReceiver bool) {
	f = s.exactMethod(box, method)
	if f == nil {
		f = s.firstOf(MethodFunction(box+"Instance", method.Name, method.Argc), MethodFunction(box, method.Name, method.Argc+1))
	}
	return f, f != nil && len(f.Params) != method.Argc
}

// Override returns the function that takes over a call of some box's method when
// the first argument is this box, or nil. Hakorune's compiler relies on that.
func (s *Symbols) Override(box string, method Signature) *Function {
	f := s.exactMethod(box, method)
	if f == nil || len(f.Params) == method.Argc {
		return nil
	}
	return f
}

func (s *Symbols) exactMethod(box string, method Signature) *Function {
	if method == (Signature{"toString", 0}) {
		return s.firstOf(box+".str/0", box+".stringify/0", box+".toString/0")
	}
	return s.functions[MethodFunction(box, method.Name, method.Argc)]
}

// Overridable returns the method that f is, if an Override can take over a call of it by name.
func (f *Function) Overridable() (Signature, bool) {
	for _, method := range AsMethod(f.Name) {
		return method, len(f.Params) == method.Argc+1
	}
	return Signature{}, false
}

// Serves lists the calls on user boxes that reach f, by Method or by Override.
func (s *Symbols) Serves(f *Function) []BoxMethod {
	var served []BoxMethod
	for box, method := range AsMethod(f.Name) {
		candidates := []BoxMethod{
			{box, method},
			{strings.TrimSuffix(box, "Instance"), method},
			{box, Signature{method.Name, method.Argc - 1}},
			{box, Signature{"toString", 0}},
		}
		for _, candidate := range candidates {
			reached, _ := s.Method(candidate.Box, candidate.Signature)
			if reached == f && candidate.Argc >= 0 && !slices.Contains(served, candidate) {
				served = append(served, candidate)
			}
		}
	}
	return served
}

// BoxMethod is a method of one user box.
type BoxMethod struct {
	Box string
	Signature
}

// Makes returns the type of what a newbox of that name gives, or false if it is unsupported.
func (s *Symbols) Makes(name string) (Type, bool) {
	t, builtIn := builtinBoxes[name]
	switch {
	case s.userBoxes[name]:
		return TypeBox, true
	case builtIn:
		return t, true
	}
	// Hakorune's compiler declares every user box, so in its output any other name is a plugin's.
	return TypeBox, len(s.declared.Boxes) == 0 && !slices.Contains(hakoruneBoxes, name)
}

// IsConsole reports whether a box of that name has the console's methods.
func (s *Symbols) IsConsole(box string) bool { return box == ConsoleBox && !s.userBoxes[box] }

// FieldRange returns the type that a field_set of that field must fit, if there is one.
func (s *Symbols) FieldRange(box, field string) (IntType, bool) {
	t, checked := s.ranges[boxField{box, field}]
	return t, checked
}

// Table returns the static table of that name, or nil.
func (s *Symbols) Table(name string) *Table { return s.tables[name] }

// Effects holds all that an instruction may do. For a method call, receivers holds the types that Args[0] can have.
func (s *Symbols) Effects(in *Instr, receivers TypeSet) Effects {
	switch in.Op {
	case OpMethod:
		return MethodEffects(receivers, in.Name)
	case OpCall:
		row := s.Callee(in).Extern
		if row != nil {
			return row.Effects
		}
	case OpNewBox:
		_, supported := s.Makes(in.Name)
		if supported {
			return Allocates
		}
	default:
	}
	return in.Op.Effects()
}
