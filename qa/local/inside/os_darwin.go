package inside

// hardenProcess does nothing on macOS. A process can outlive the lab's outermost supervisor there, so it must inherit
// the accounts' locks.
func hardenProcess() error { return nil }
