package untrusted

// Exists says whether the name leads to anything inside the directory.
func (d *Dir) Exists(name string) bool {
	_, err := d.root.Stat(name)
	return err == nil
}
