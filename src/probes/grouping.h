// For samples whose objects each belong to a named group: a survey, or a host.
#pragma once

#include <vector>

#include "model/probe.h"

namespace candlefit {

template <class Group>
std::vector<std::string> names_of(const std::vector<Group>& groups) {
  std::vector<std::string> names;
  names.reserve(groups.size());
  for (const Group& group : groups) names.push_back(group.name);
  return names;
}

template <class Group, class Object, class Base>
Groups make_groups(const std::vector<Group>& groups, const std::vector<Object>& objects,
                   int Base::*group_of) {
  Groups result{names_of(groups), std::vector<std::vector<Index>>(groups.size())};
  for (Index k = 0; k < std::ssize(objects); ++k) result.members[objects[k].*group_of].push_back(k);
  return result;
}

// The groups that have an object, in order of appearance. Renumbers the objects to match.
template <class Group, class Object, class Base>
std::vector<Group> groups_in_use(const std::vector<Group>& groups, std::vector<Object>& objects,
                                 int Base::*group_of) {
  std::vector<Group> used;
  std::vector<int> renumbered(groups.size(), -1);
  for (Object& object : objects) {
    int& number = renumbered[object.*group_of];
    if (number < 0) {
      number = static_cast<int>(used.size());
      used.push_back(groups[object.*group_of]);
    }
    object.*group_of = number;
  }
  return used;
}

template <class Object>
std::vector<Object> chosen_from(const std::vector<Object>& objects, std::span<const Index> chosen) {
  std::vector<Object> result;
  result.reserve(chosen.size());
  for (const Index index : chosen) result.push_back(objects[index]);
  return result;
}

// One number for each object.
template <class Object, class Field>
Vector column_of(const std::vector<Object>& objects, Field field) {
  Vector values(objects.size());
  for (Index k = 0; k < values.size(); ++k) values[k] = std::invoke(field, objects[k]);
  return values;
}

}  // namespace candlefit
