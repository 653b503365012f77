<#-- For notices.sh: a line for each library. -->
<#list dependencyMap as entry>
<#assign library = entry.getKey()>
${library.groupId}|${library.artifactId}|${library.version}|${entry.getValue()?join(" or ")}|${library.url!""}
</#list>
