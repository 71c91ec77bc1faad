package mir

import "slices"

// The built-in boxes that prepcheck models.
const (
	ArrayBox   = "ArrayBox"
	MapBox     = "MapBox"
	ConsoleBox = "ConsoleBox"
	// A value box is its argument if that has its type, and else that type's zero.
	StringBox  = "StringBox"
	IntegerBox = "IntegerBox"
	BoolBox    = "BoolBox"
	NullBox    = "NullBox"
)

var builtinBoxes = map[string]Type{
	ArrayBox: TypeArray, MapBox: TypeMap, ConsoleBox: TypeBox,
	StringBox: TypeString, IntegerBox: TypeInt, BoolBox: TypeBool, NullBox: TypeNull,
}

// hakoruneBoxes are the other boxes of Hakorune's runtime and plugins. Without this list,
// a module that declares no boxes would take them for its own, and trap on their methods.
var hakoruneBoxes = []string{
	"AotCompilerBox", "AotConfigBox", "AudioBox", "BufferBox", "CanvasEventBox", "CanvasLoopBox", "ClientBox",
	"CounterBox", "DateTimeBox", "DebugBox", "DebugConfigBox", "EguiBox", "EncodingBox", "ErrorBox", "ExternBox",
	"FileBox", "FileHandleBox", "FloatBox", "FunctionBox", "FutureBox", "GcConfigBox", "HTTPRequestBox",
	"HTTPResponseBox", "HTTPServerBox", "HttpClientBox", "IntCellBox", "IntentBox", "JSONBox", "JsonDocBox",
	"JsonNodeBox", "MathBox", "MissingBox", "NetBox", "P2PBox", "PathBox", "PyObjectBox", "PyRuntimeBox",
	"PythonCompilerBox", "PythonParserBox", "QRBox", "RandomBox", "RangeBox", "RefCellBox", "RegexBox", "RequestBox",
	"ResponseBox", "ResultBox", "ServerBox", "SockClientBox", "SockConnBox", "SockServerBox", "SocketBox", "SoundBox",
	"StreamBox", "TOMLBox", "TaskGroupBox", "TimeBox", "TimerBox", "TokenBox", "VoidBox", "WebCanvasBox",
	"WebConsoleBox", "WebDisplayBox",
}

// IsHakoruneBox reports whether Hakorune's runtime or plugins have a box of that name, modelled here or not.
func IsHakoruneBox(name string) bool {
	_, modelled := builtinBoxes[name]
	return modelled || slices.Contains(hakoruneBoxes, name)
}

// Box declares a user box.
type Box struct {
	Name   string
	Fields []Field
}

// Field declares a field. Its Type may be empty, and matters only if it names an IntType.
type Field struct{ Name, Type string }

func (b Box) equal(other Box) bool {
	return b.Name == other.Name && slices.Equal(b.Fields, other.Fields)
}

// Table is a static table of ints.
type Table struct {
	Name string
	// Element names the type of the values. Hakorune runs only u16.
	Element string
	Values  []int64
}

func (t Table) equal(other Table) bool {
	return t.Name == other.Name && t.Element == other.Element && slices.Equal(t.Values, other.Values)
}

// Declarations is what a module declares beside its functions.
type Declarations struct {
	Boxes  []Box
	Tables []Table
}

// Equal reports whether two modules declare the same.
func (d Declarations) Equal(other Declarations) bool {
	return slices.EqualFunc(d.Boxes, other.Boxes, Box.equal) && slices.EqualFunc(d.Tables, other.Tables, Table.equal)
}

func (d Declarations) clone() Declarations {
	clone := Declarations{slices.Clone(d.Boxes), slices.Clone(d.Tables)}
	for i, box := range d.Boxes {
		clone.Boxes[i].Fields = slices.Clone(box.Fields)
	}
	for i, table := range d.Tables {
		clone.Tables[i].Values = slices.Clone(table.Values)
	}
	return clone
}
