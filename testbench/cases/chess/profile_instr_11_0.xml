<profile>
<instruction><address>0</address><execute_count>1</execute_count><cycle_count>1</cycle_count></instruction>
</profile>
