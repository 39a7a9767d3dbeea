package labapi

// HasUsersFiles says whether there is a config, a workspace or a plugin of the user's.
func (i Inputs) HasUsersFiles() bool {
	return len(i[InputConfig])+len(i.Under(InputWorkspace))+len(i.Under(InputPlugins)) > 0
}
