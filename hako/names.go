package hako

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// names holds what a program declares. As in Hakorune, all its files share one space of names.
type names struct {
	boxes     map[string]*Box
	aliases   map[string]string // the alias of a using → a static box
	enums     map[string]*Enum
	tables    map[string]bool
	brands    map[string]bool
	functions map[string]*function   // by their names in MIR
	byMethod  map[string][]*function // by the method's own name
	all       []*function            // in source order
}

// function is a method or a function, with what lowering it needs.
type function struct {
	*Method
	name string // in MIR
	file *File
	box  *Box // nil outside any
}

func (f *function) hasReceiver() bool { return f.box != nil && f.box.Kind == InstanceBox }

// Names that no method of the user's can have.
const (
	fieldInitializer = "init-fields"
	getterPrefix     = "get-"
)

// prelude holds the enums that every program has.
var prelude = []*Enum{
	{Name: "Option", Variants: []Variant{{"None", nil}, {"Some", []string{"T"}}}},
	{Name: "Result", Variants: []Variant{{"Ok", []string{"T"}}, {"Err", []string{"E"}}}},
}

// declare indexes a program. Of two enums or methods with one name, the later one counts.
func declare(program *Program) *names {
	n := &names{
		boxes: map[string]*Box{}, aliases: map[string]string{}, enums: map[string]*Enum{}, tables: map[string]bool{},
		brands: map[string]bool{}, functions: map[string]*function{}, byMethod: map[string][]*function{},
	}
	for _, enum := range prelude {
		n.enums[enum.Name] = enum
	}
	for _, file := range program.Files {
		n.declareTypes(file)
		for _, using := range file.Usings {
			used := program.used[using]
			if used != nil {
				n.bindAlias(file, using, used)
			}
		}
	}
	for _, file := range program.Files {
		for _, method := range lastOfEachName(file.Functions) {
			n.add(&function{method, functionName(nil, method.Name, len(method.Params)), file, nil})
		}
		for _, box := range file.Boxes {
			n.declareMethods(file, box)
		}
	}
	for _, f := range n.all {
		n.byMethod[f.ownName()] = append(n.byMethod[f.ownName()], f)
	}
	return n
}

func (n *names) declareTypes(file *File) {
	for _, box := range file.Boxes {
		isCollection := box.Name == mir.ArrayBox || box.Name == mir.MapBox
		if isCollection {
			refuse(file.Path, box.Pos, "a box of your own called %s is not supported", box.Name)
		}
		n.boxes[box.Name] = box
	}
	for _, enum := range file.Enums {
		n.enums[enum.Name] = enum
	}
	for _, table := range file.Tables {
		n.tables[table.Name] = true
	}
	for _, name := range file.TypeNames {
		n.brands[name.Name] = name.Brand
	}
}

// bindAlias makes the alias stand for the used file's static box, if it has just one.
func (n *names) bindAlias(file *File, using *Using, used *File) {
	alias := cmp.Or(using.Alias, using.Target[strings.LastIndexAny(using.Target, "./")+1:])
	var statics []string
	for _, box := range used.Boxes {
		if box.Kind == StaticBox && box.Name != "Main" {
			statics = append(statics, box.Name)
		}
	}
	if len(statics) != 1 || using.Alias == "" && IsSource(using.Target) {
		return
	}
	if n.aliases[alias] != "" && n.aliases[alias] != statics[0] {
		refuse(file.Path, using.Pos, "%s already stands for %s", alias, n.aliases[alias])
	}
	n.aliases[alias] = statics[0]
}

// declareMethods adds those of one declaration. Boxes of one name pool their methods, and have the fields of the last.
func (n *names) declareMethods(file *File, box *Box) {
	last := n.boxes[box.Name]
	checkRedeclaration(file, box, last)
	methods := slices.Clone(box.Methods)
	if box != last {
		methods = slices.DeleteFunc(methods, func(m *Method) bool { return m.Name == "birth" })
	}
	for _, delegate := range box.Delegates {
		if slices.ContainsFunc(methods, func(m *Method) bool { return m.ownName() == delegate.Name }) {
			refuse(file.Path, delegate.Pos, "%s already has a method %s; expose this one as another name", box.Name, delegate.Name)
		}
		methods = append(methods, n.forwarder(file, box, delegate))
	}
	initializer := initializerOf(box)
	if initializer != nil && box == last {
		methods = append(methods, initializer)
	}
	for _, method := range lastOfEachName(methods) {
		n.add(&function{method, functionName(box, method.ownName(), len(method.Params)), file, last})
	}
}

// checkRedeclaration refuses a box that would leave a constructor behind when the last of its name replaces it.
func checkRedeclaration(file *File, box, last *Box) {
	if box.Kind != last.Kind {
		refuse(file.Path, box.Pos, "%s is declared as a %s, and again as a %s", box.Name, box.Kind, last.Kind)
	}
	for _, argc := range box.constructors() {
		if !slices.Contains(last.constructors(), argc) {
			refuse(file.Path, box.Pos, "a box that is declared again with other constructors, as %s is, is not supported", box.Name)
		}
	}
}

// constructors lists how many parameters each birth has. Without any, first values of fields count as one with none.
func (b *Box) constructors() []int {
	var counts []int
	for _, method := range b.Methods {
		if method.Name == "birth" {
			counts = append(counts, len(method.Params))
		}
	}
	if counts == nil && initializerOf(b) != nil {
		return []int{0}
	}
	return counts
}

func (n *names) add(f *function) {
	earlier := n.functions[f.name]
	switch {
	case earlier == nil:
		n.functions[f.name] = f
		n.all = append(n.all, f)
	case f.box == nil:
		refuse(f.file.Path, f.Pos, "%s is also declared in %s", f.Name, earlier.file.Path)
	default:
		*earlier = *f
	}
}

func (m *Method) ownName() string {
	if m.Getter {
		return getterPrefix + m.Name
	}
	return m.Name
}

// functionName follows Hakorune's compiler. A static function has a parameter for each
// argument and a method one more, which is how MIR's rules for names tell them apart.
func functionName(box *Box, method string, argc int) string {
	if box == nil {
		return mir.MethodFunction("function", method, argc) // a keyword, so no box is called that
	}
	return mir.MethodFunction(box.Name, method, argc)
}

// lastOfEachName drops the methods that a later one replaces. Only constructors may share a name.
func lastOfEachName(methods []*Method) []*Method {
	signature := func(m *Method) mir.Signature {
		if m.Name == "birth" {
			return mir.Signature{Name: m.Name, Argc: len(m.Params)}
		}
		return mir.Signature{Name: m.ownName()}
	}
	last := map[mir.Signature]*Method{}
	for _, method := range methods {
		last[signature(method)] = method
	}
	return slices.DeleteFunc(slices.Clone(methods), func(m *Method) bool { return last[signature(m)] != m })
}

// initializerOf returns the method that gives fields their first values, or nil if none has one.
func initializerOf(box *Box) *Method {
	body := &Block{Pos: box.Pos}
	for _, field := range box.Fields {
		if field.Value != nil {
			target := &FieldOf{Pos: field.Pos, Owner: &Me{field.Pos}, Name: field.Name}
			body.Stmts = append(body.Stmts, &Assign{Pos: field.Pos, Target: target, Value: field.Value})
		}
	}
	if body.Stmts == nil {
		return nil
	}
	return &Method{Pos: box.Pos, Name: fieldInitializer, Body: body}
}

// forwarder writes out the method that a delegate stands for.
func (n *names) forwarder(file *File, box *Box, d *Delegate) *Method {
	target := n.boxes[box.fieldType(d.Field)].method(d.Method)
	if target == nil {
		refuse(file.Path, d.Pos, "the field %s is not declared as a box that has a method %s", d.Field, d.Method)
	}
	call := &MethodCall{Pos: d.Pos, Receiver: &FieldOf{Pos: d.Pos, Owner: &Me{d.Pos}, Name: d.Field}, Name: d.Method}
	for _, param := range target.Params {
		call.Args = append(call.Args, &Name{d.Pos, param.Name})
	}
	return &Method{Pos: d.Pos, Name: d.Name, Params: target.Params, Body: &Block{d.Pos, []Stmt{&Return{d.Pos, call}}}}
}

// method returns the last method of that name, or nil. So it does on a nil box.
func (b *Box) method(name string) *Method {
	if b == nil {
		return nil
	}
	for _, method := range slices.Backward(b.Methods) {
		if method.ownName() == name {
			return method
		}
	}
	return nil
}

// fieldType returns the declared type of a field, or "". So it does on a nil box.
func (b *Box) fieldType(name string) string {
	if b == nil {
		return ""
	}
	for _, field := range b.Fields {
		if field.Name == name {
			return field.Type
		}
	}
	return ""
}

// tag returns the position of a variant, or -1.
func (e *Enum) tag(variant string) int {
	return slices.IndexFunc(e.Variants, func(v Variant) bool { return v.Name == variant })
}
