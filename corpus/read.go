package corpus

import (
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/mir"
)

// ReadFile reads a valid module from a file of MIR, or of Hakorune source if its name ends in .hako. Errors name the file.
func ReadFile(path string, maxSize int64) (*mir.Module, error) {
	if hako.IsSource(path) {
		return hako.ReadFile(path, maxSize)
	}
	return mir.ReadFile(path, maxSize)
}
