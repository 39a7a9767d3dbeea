package inside

// closeToOthers leaves the accounts' locks to be inherited, since here a process can outlive the lab's outermost supervisor.
func closeToOthers() error { return nil }
