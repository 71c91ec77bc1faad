package wasm

/*
#include <stdbool.h>
#include <stdint.h>

// These are in the library that wasmtime-go links, but it does not wrap them.
void wasmtime_config_memory_reservation_set(void *config, uint64_t bytes);
void wasmtime_config_memory_reservation_for_growth_set(void *config, uint64_t bytes);
void wasmtime_config_memory_guard_size_set(void *config, uint64_t bytes);
void wasmtime_config_memory_may_move_set(void *config, bool may);
void wasmtime_config_wasm_branch_hinting_set(void *config, bool enabled);

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>

// glibc sets 64 MiB of address space aside for each thread, so this has to come before Go starts any.
__attribute__((constructor)) static void share_arenas(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < 8ull << 30) mallopt(M_ARENA_MAX, 2);
}
#endif
*/
import "C"

import (
	"reflect"
	"runtime"
	"unsafe"

	"github.com/bytecodealliance/wasmtime-go/v48"

	"github.com/prepcheck/prepcheck/internal/base/memory"
)

func rawConfig(config *wasmtime.Config) unsafe.Pointer {
	return reflect.ValueOf(config).Elem().FieldByName("_ptr").UnsafePointer()
}

func followBranchHints(config *wasmtime.Config) {
	C.wasmtime_config_wasm_branch_hinting_set(rawConfig(config), true)
	runtime.KeepAlive(config)
}

// fitAddressSpace makes Wasmtime work under ulimit -v. It normally reserves 4 GiB for
// each run, which spares it all bounds checks. With less, it checks, and moves a memory that grows.
func fitAddressSpace(config *wasmtime.Config) {
	const usual, guard = 4 << 30, 64 << 10
	share := memory.AddressSpace() / 4 / int64(runtime.GOMAXPROCS(0)+1) &^ (guard - 1)
	if share > usual {
		return
	}
	raw := rawConfig(config)
	C.wasmtime_config_memory_reservation_set(raw, C.uint64_t(share))
	C.wasmtime_config_memory_reservation_for_growth_set(raw, C.uint64_t(share))
	C.wasmtime_config_memory_guard_size_set(raw, guard)
	C.wasmtime_config_memory_may_move_set(raw, true)
	runtime.KeepAlive(config)
}
