package hako

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// MaxInstructions bounds a lowered module. Cleanups are written out at each exit, so it can outgrow its source.
const MaxInstructions = 5_000_000

// entryName is what Hakorune's compiler calls the entry too.
const entryName = "main"

// Lower returns the program as a valid module: all of the main file, and of the others what that can reach.
// It starts in Main.main, or else in the main file's statements. With neither it is a library, and has no entry.
// The error is an *Error.
func (p *Program) Lower() (module *mir.Module, err error) {
	defer catchRefusal(&err)
	m := newModuleLowering(p)
	m.entry = m.findEntry()
	if m.entry != nil {
		m.need(m.entry)
	}
	module = m.finish()
	if len(module.Functions) == 0 {
		refuse(p.Main().Path, Pos{1, 1}, "there is no Main.main, and no other function or statement")
	}
	return module, nil
}

// LowerMethod is Lower with another entry, `Box.method`, which must be static. It also returns
// the entry, whose parameters are the method's. Without a name, it takes the main file's `run`.
func (p *Program) LowerMethod(name string) (module *mir.Module, entry *mir.Function, err error) {
	defer catchRefusal(&err)
	m := newModuleLowering(p)
	method, err := m.findStatic(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p.Main().Path, err)
	}
	m.need(method)
	module = m.finish()
	return module, module.Function(method.name), nil
}

// moduleLowering lowers each function that is needed, once.
type moduleLowering struct {
	*names
	program *Program
	entry   *function
	needed  map[*function]bool
	called  map[string]bool // the names of methods whose functions are all needed
	queue   []*function
	size    int
}

func newModuleLowering(p *Program) *moduleLowering {
	p.unreachable = map[mir.Source]bool{}
	return &moduleLowering{names: declare(p), program: p, needed: map[*function]bool{}, called: map[string]bool{}}
}

// findEntry returns nil for a library.
func (m *moduleLowering) findEntry() *function {
	main := m.program.Main()
	for _, f := range slices.Backward(m.byMethod["main"]) {
		inMain := f.box != nil && f.box.Name == "Main"
		if inMain && (f.box.Kind == StaticBox || len(f.Params) == 0) || (inMain || f.box == nil) && len(main.Script) == 0 {
			f.name = entryName
			return f
		}
	}
	if len(main.Script) == 0 {
		for _, box := range main.Boxes {
			if box.Name == "Main" && box.Kind == StaticBox {
				refuse(main.Path, box.Pos, "the static box Main has no method main")
			}
		}
		return nil
	}
	start := Pos{1, 1}
	return &function{&Method{Pos: start, Body: &Block{start, main.Script}}, entryName, main, nil}
}

func (m *moduleLowering) findStatic(name string) (*function, error) {
	var found []*function
	var choices []string
	for _, f := range m.all {
		if f.box == nil || f.box.Kind != StaticBox {
			continue
		}
		fullName := f.box.Name + "." + f.Name
		inMain := f.file == m.program.Main()
		if fullName == name || name == "" && f.Name == "run" && inMain {
			found = append(found, f)
		}
		if inMain && len(f.Params) == 1 && !strings.HasPrefix(f.Name, "_") {
			choices = append(choices, fullName)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	problem := "no static box has a method " + name
	if name == "" {
		problem = fmt.Sprintf("%d static boxes have a method run, and there must be one", len(found))
	}
	return nil, fmt.Errorf("%s; name another as PATH.hako:Box.method, from: %s", problem, strings.Join(choices, ", "))
}

func (m *moduleLowering) need(f *function) {
	if !m.needed[f] {
		m.needed[f] = true
		m.queue = append(m.queue, f)
	}
}

// needMethods asks for whatever a call of that method on some receiver can reach.
func (m *moduleLowering) needMethods(name string) {
	if m.called[name] {
		return
	}
	m.called[name] = true
	for _, f := range m.byMethod[name] {
		m.need(f)
	}
	if name == "toString" {
		m.needMethods("str")
		m.needMethods("stringify")
	}
}

func (m *moduleLowering) finish() *mir.Module {
	for _, f := range m.all {
		if f.file == m.program.Main() {
			m.need(f)
		}
	}
	module := &mir.Module{Declarations: m.declarations()}
	for len(module.Functions) < len(m.queue) { // lowering adds to the queue
		next := m.queue[len(module.Functions)]
		module.Functions = append(module.Functions, m.lowerFunction(next))
	}
	return module
}

func (m *moduleLowering) declarations() mir.Declarations {
	var declared mir.Declarations
	for _, file := range m.program.Files {
		for _, box := range file.Boxes {
			if m.boxes[box.Name] == box {
				declared.Boxes = append(declared.Boxes, declaration(box))
			}
		}
		for _, table := range file.Tables {
			declared.Tables = append(declared.Tables, evaluateTable(file, table))
		}
	}
	return declared
}

func declaration(box *Box) mir.Box {
	declared := mir.Box{Name: box.Name}
	for _, field := range box.Fields {
		typ := field.Type
		if box.Kind == Record { // nothing checks what a record holds
			typ = ""
		}
		declared.Fields = append(declared.Fields, mir.Field{Name: field.Name, Type: typ})
	}
	return declared
}

// lowering is the state of one function. It goes through the tree once, in the order of evaluation,
// and holds the current value of every variable. Where paths meet, those that differ get a phi.
type lowering struct {
	*moduleLowering
	*function
	b *mir.Builder
	// blocks holds the reachable blocks in source order. Code after a jump is lowered, for its errors, and dropped.
	blocks     []*mir.Block
	reachable  bool
	variables  []variable
	changes    []change
	scope      *scope
	loop       *loopExits
	inHandler  bool
	inValue    bool // within a block whose value is used, which nothing may jump out of
	loopDepth  int
	skipped    bool // nothing leads to the statement that is being lowered
	me         mir.Value
	defs       map[mir.Value]*mir.Instr
	exact      map[mir.Value]string // the exact types of parameters and of fields
	knownBoxes map[mir.Value]*Box
	records    map[mir.Value]*record
	at         Pos // of the node that is being lowered
}

func (m *moduleLowering) lowerFunction(f *function) *mir.Function {
	l := &lowering{
		moduleLowering: m, function: f, b: mir.NewFunction(f.name, 0), reachable: true, at: f.Pos,
		defs: map[mir.Value]*mir.Instr{}, exact: map[mir.Value]string{},
		knownBoxes: map[mir.Value]*Box{}, records: map[mir.Value]*record{},
	}
	l.blocks = []*mir.Block{l.b.Block}
	l.openScope()
	l.parameters()
	result := l.block(f.Body)
	if f != m.entry || f.hasReceiver() { // only a script and a static main give the value of their last statement
		result = mir.NoValue
	}
	if len(f.Body.Stmts) > 0 { // so that the line of the function's head never counts as code
		l.moveTo(f.Body.Stmts[len(f.Body.Stmts)-1].Position())
	}
	l.ret(result)
	lowered := l.b.Func
	lowered.FromSource, lowered.Blocks = true, l.blocks
	for id, block := range lowered.Blocks {
		lowered.SetBlockID(block.Label, int64(id))
	}
	checkExactOperations(lowered, l.exact)
	return lowered
}

func (l *lowering) parameters() {
	if l.hasReceiver() && l.function != l.entry {
		l.me = l.parameter("me", "")
		l.knownBoxes[l.me] = l.box
	}
	for _, param := range l.Params {
		l.declareVariable(param.Name, l.parameter(param.Name, param.Type))
	}
	if l.hasReceiver() && l.function == l.entry {
		l.me = l.construct(l.box, nil)
	}
}

func (l *lowering) parameter(name, typ string) mir.Value {
	f := l.b.Func
	v := f.NewValue()
	f.Params, f.ParamNames = append(f.Params, v), append(f.ParamNames, name)
	l.noteType(v, typ)
	declared := l.recordNamed(typ)
	if declared != nil {
		l.records[v] = &record{Box: declared}
	}
	return v
}

func (l *lowering) fail(format string, args ...any) { refuse(l.file.Path, l.at, format, args...) }

// moveTo sets the position, and returns the one before for the caller to put back.
func (l *lowering) moveTo(at Pos) (before Pos) {
	before, l.at = l.at, at
	return before
}

// effect appends an instruction, and records where it came from.
func (l *lowering) effect(op mir.Op, name string, args ...mir.Value) *mir.Instr {
	l.size++
	if l.size > MaxInstructions {
		l.fail("the program lowers to more than the limit of %d instructions", MaxInstructions)
	}
	in := l.b.Effect(op, name, args...)
	in.SetSource(mir.Source{Path: l.file.Path, Line: l.at.Line})
	if l.skipped {
		l.program.unreachable[in.Source()] = true
	}
	return in
}

// define is effect, for an instruction with a result.
func (l *lowering) define(op mir.Op, name string, args ...mir.Value) *mir.Instr {
	in := l.effect(op, name, args...)
	in.Dst = l.b.Func.NewValue()
	l.defs[in.Dst] = in
	return in
}

func (l *lowering) constant(c mir.Const) mir.Value {
	in := l.define(mir.OpConst, "")
	in.Const = c
	return in.Dst
}

func (l *lowering) null() mir.Value { return l.constant(mir.Const{}) }

func (l *lowering) apply(operator mir.Operator, args ...mir.Value) mir.Value {
	in := l.define(operator.Op(), "", args...)
	in.Operator = operator
	return in.Dst
}

func (l *lowering) callMethod(receiver mir.Value, name string, args ...mir.Value) mir.Value {
	l.needMethods(name)
	return l.define(mir.OpMethod, name, slices.Concat([]mir.Value{receiver}, args)...).Dst
}

func (l *lowering) callFunction(f *function, args ...mir.Value) mir.Value {
	l.need(f)
	return l.define(mir.OpCall, f.name, args...).Dst
}

func (l *lowering) callExtern(name string, args ...mir.Value) mir.Value {
	in := l.define(mir.OpCall, name, args...)
	in.Extern = true
	return in.Dst
}
