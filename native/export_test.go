package native

// IsHuge lets the tests of the engines see which way a module is lowered.
var IsHuge = isHugeModule
