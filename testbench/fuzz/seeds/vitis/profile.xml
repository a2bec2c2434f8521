<profile><function>
  <function_name>scale</function_name><calls>4</calls>
  <function_time><cycle_count>4000</cycle_count></function_time>
  <function_instruction_count><instruction_count>1200</instruction_count></function_instruction_count>
</function></profile>
