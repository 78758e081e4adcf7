package scenario

import (
	"github.com/regionsim/regionsim/sim/balanced"
	"github.com/regionsim/regionsim/sim/g1"
	"github.com/regionsim/regionsim/sim/marksweep"
	"github.com/regionsim/regionsim/sim/parallel"
	"github.com/regionsim/regionsim/sim/semispace"
	"github.com/regionsim/regionsim/sim/serial"
)

// builtins lists the built-in collectors, in the order of menus and of the manual. A line here is
// all that a new one needs outside its own package.
var builtins = catalog{
	balanced.Definition(),
	g1.Definition(),
	serial.Definition(),
	parallel.Definition(),
	semispace.Definition(),
	marksweep.Definition(),
}
