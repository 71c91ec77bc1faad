package interp

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// method is one built-in method. The interpreter keeps its own tables, so
// that a slip in mir's declarations cannot hide from it.
type method struct {
	// params has a letter for each argument: 'i' for a position in a string, else '.'.
	params string
	run    func(m *machine, self *object, args []value) value
}

// methodTable holds, for each name, a method for each number of arguments.
type methodTable map[string][]method

// fits reports whether the arguments are what the method expects.
func (b method) fits(args []value) bool {
	if len(args) != len(b.params) {
		return false
	}
	for i, arg := range args {
		if b.params[i] == 'i' && arg.typ != mir.TypeInt {
			return false
		}
	}
	return true
}

func withArity(versions []method, argc int) *method {
	for i := range versions {
		if len(versions[i].params) == argc {
			return &versions[i]
		}
	}
	return nil
}

// method dispatches a call on its receiver's type.
func (m *machine) method(name string, receiver value, args []value) value {
	site := m.site
	site.resolve()
	site.Receivers |= receiver.typ.Set()
	if receiver.typ == mir.TypeBox {
		return m.boxMethod(receiver, name, args)
	}
	if site.versions == nil || site.versionsOf != receiver.typ {
		site.versions, site.versionsOf = methodsOf(receiver.typ)[name], receiver.typ
	}
	if site.versions == nil {
		return m.commonMethod(receiver, name, args)
	}
	return m.builtinMethod(site.versions, receiver, name, args)
}

func methodsOf(t mir.Type) methodTable {
	switch t {
	case mir.TypeArray:
		return arrayMethods
	case mir.TypeMap:
		return mapMethods
	case mir.TypeString:
		return stringMethods
	default:
		return nil
	}
}

func (m *machine) builtinMethod(versions []method, receiver value, name string, args []value) value {
	chosen := withArity(versions, len(args))
	if chosen != nil && chosen.fits(args) {
		return chosen.run(m, receiver.object, args)
	}
	// The compiler may repeat the receiver as the first argument.
	shorter := withArity(versions, len(args)-1)
	switch {
	case shorter != nil && args[0].typ == receiver.typ && m.equal(receiver, args[0]):
		return shorter.run(m, receiver.object, args[1:])
	case chosen != nil:
		return chosen.run(m, receiver.object, args)
	case receiver.typ == mir.TypeArray && len(args) > len(versions[0].params):
		m.site = &site{} // with extra arguments it is no hot call
		return versions[0].run(m, receiver.object, args)
	}
	return noMethod(receiver, name, args)
}

// commonMethod runs the methods that are not those of one type.
func (m *machine) commonMethod(receiver value, name string, args []value) value {
	isReference := mir.References.Has(receiver.typ.Set())
	switch {
	case name == "toString" && len(args) == 0:
		return m.newString(m.spell(receiver))
	case name == "birth" && isReference:
		return null
	case name == "getField" && len(args) == 1 && isReference:
		return m.getField(receiver, args[0])
	case name == "setField" && len(args) == 2 && isReference:
		return m.setField(receiver, args[0], args[1])
	}
	return noMethod(receiver, name, args)
}

func noMethod(receiver value, name string, args []value) value {
	owner := receiver.typ.String()
	switch receiver.typ {
	case mir.TypeNull:
		return trap(outcome.TrapType, "%s() on null", name)
	case mir.TypeBox:
		owner = receiver.text
	default:
	}
	return trap(outcome.TrapMethod, "%s has no %s() for these %d arguments", owner, name, len(args))
}

func (m *machine) boxMethod(box value, name string, args []value) value {
	site := m.site
	if site.boxCall == nil || site.box != box.text {
		f, getsReceiver := m.symbols.Method(box.text, mir.Signature{Name: name, Argc: len(args)})
		site.boxCall = &boxCall{box.text, m.function(f), getsReceiver}
	}
	switch {
	case site.callee != nil && site.getsReceiver:
		return m.invoke(site.callee, slices.Insert(args, 0, box))
	case site.callee != nil:
		return m.invoke(site.callee, args)
	case m.MakeUp && outcome.IsMadeUp(box.entries):
		return m.unknownMethod(box, name, args)
	case m.symbols.IsConsole(box.text) && consoleMethods[name] != nil:
		return m.builtinMethod(consoleMethods[name], box, name, args)
	case mir.Signature{Name: name, Argc: len(args)}.IsUnmodelled():
		return unsupported(name + "() of a box")
	}
	return m.commonMethod(box, name, args)
}

var consoleMethods = methodTable{
	"log":     {{".", consoleLine("LOG")}},
	"println": {{".", consoleLine("LOG")}},
	"warn":    {{".", consoleLine("WARN")}},
	"error":   {{".", consoleLine("ERROR")}},
	"clear": {{"", func(m *machine, _ *object, _ []value) value {
		m.print("[Console CLEAR]")
		return null
	}}},
}

func consoleLine(level string) func(*machine, *object, []value) value {
	return func(m *machine, _ *object, args []value) value {
		m.print("[Console " + level + "] " + m.spell(args[0]))
		return null
	}
}
